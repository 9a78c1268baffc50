// Command tui-test drives, inspects and records a real terminal. It is the complete
// program, and works alone.
package main

import (
	"context"
	"os"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/daemon"
	"tuitest.example/tui-test/internal/frontend/adapter/sandbox"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/cli/tools"
	_ "tuitest.example/tui-test/internal/sys/warmup" // makes every start cheaper
	"tuitest.example/tui-test/protocol"
)

func main() {
	if len(os.Args) == 3 && os.Args[1] == protocol.DaemonCommand {
		os.Exit(daemon.Main(os.Args[2]))
	}
	if len(os.Args) == 2 && os.Args[1] == sandbox.Command {
		os.Exit(sandbox.Main())
	}
	runner := cli.NewRunner(client.NewDaemons(), tools.Host{Serve: serve, Engine: newEngine}.RunTool)
	os.Exit(cli.GetExitCode(runner.Run(context.Background(), os.Args[1:])))
}
