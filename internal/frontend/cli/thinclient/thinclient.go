// Package thinclient is the command line without the engine and the tools. It
// starts over a third sooner than the complete program, because Go initializes
// every linked package. It executes the commands that only call a daemon, and
// replaces itself with the complete program for the others, which needs Unix.
package thinclient

import (
	"context"
	"os"
	"path/filepath"
	"syscall"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/protocol"
)

// EngineName is the file name of the complete program, in the client's directory.
const EngineName = "tui-test-engine"

// Main runs one command line, and returns its exit code.
func Main(args []string) int {
	daemons := client.NewDaemons()
	runner := cli.NewRunner(daemons, nil)
	command, err := cli.Parse(args)
	// The complete program has internal commands that do not parse, and a line of a batch can be a tool.
	isDelegated := err != nil || command.IsTool() || command.Op == protocol.Batch.Spec
	if isDelegated || command.Op != nil && command.Op.Spawns || command.Op == protocol.DaemonStart.Spec {
		daemons.Executable, err = findEngine()
	}
	if err == nil && isDelegated {
		err = syscall.Exec(daemons.Executable, append([]string{daemons.Executable}, args...), os.Environ())
		err = protocol.Errorf(protocol.KindDaemon, "cannot run %s: %v", daemons.Executable, err)
	}
	return cli.GetExitCode(runner.RunParsed(context.Background(), command, err))
}

func findEngine() (string, error) {
	path, err := os.Executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		path = filepath.Join(filepath.Dir(path), EngineName)
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", protocol.Errorf(protocol.KindDaemon, "%s must be in the same directory as tui-test; copy both files, or reinstall: %v", EngineName, err)
	}
	return path, nil
}
