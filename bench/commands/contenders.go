package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // as in main.go
	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/cli/tools"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

func listContenders(b *Bench, s size) []contender {
	file := func(path string) string { return filepath.Join(testenv.Root(), path) }
	history := fmt.Sprint(s.history)
	return []contender{
		newDriverContender("original", b.Python, file("bench/commands/driver.py"), history, "original"),
		tmux(b, s),
		newCLIContender(b),
		batch(b),
		mcp(b),
		newDriverContender("Python", "env", "PYTHONPATH="+file("sdk/python"), b.Python, file("bench/commands/driver.py"), history, "ours"),
		newDriverContender("Node", "node", file("bench/commands/driver.mjs"), history),
		newDriverContender("Rust", file(".cache/rust/release/examples/bench-driver"), history),
		newLibraryContender(s),
	}
}

// newDriverContender measures a library in another language. Its driver is asked to "time" steps so many times.
func newDriverContender(name string, argv ...string) contender {
	d := StartDriver(argv...)
	return contender{name, func(steps []step, repeats int) time.Duration { return d.Work("time", steps, repeats)() }, d.Close}
}

// call runs a program with its output on a pipe, as a caller that reads the result does.
func call(argv ...string) func() {
	argv[0] = Must(exec.LookPath(argv[0]))
	return func() { Run(argv...) }
}

func newCLIContender(b *Bench) contender {
	return contender{"CLI", newInProcessTimer(func(s step) func() {
		if strings.HasPrefix(s.Line, "count ") {
			return nil
		}
		return call(append([]string{b.Binary}, s.fill(s.Line)...)...)
	}), func() { b.CLI("close") }}
}

// batch does what `tui-test batch` does for a line.
func batch(b *Bench) contender {
	daemons := client.NewDaemons()
	daemons.Executable = b.Engine
	runner := cli.Runner{Transport: daemons, Session: "batch", Stdout: io.Discard, Stderr: io.Discard, RunTool: tools.Host{}.RunTool}
	return contender{"batch", newInProcessTimer(func(s step) func() {
		words := s.fill(s.Line)
		cmd, err := cli.Parse(words)
		if err != nil || cmd.Session != "" || cmd.Op.Local && cmd.Op.Group == protocol.GroupTools || slices.Contains([]string{"pty", "daemon", "tape"}, words[0]) {
			return nil
		}
		return func() { Check(runner.Run(context.Background(), words)) }
	}), func() { b.CLI("close", "--session", "batch") }}
}

// tmuxLines leave out what tmux has no command for. The command itself signals its end.
var tmuxLines = map[string]string{
	"open --restart --shell bash --cols {} --rows {}": "new-window -k -t 0 bash ; resize-window -x {} -y {}",

	"text": "capture-pane -p", "text --full": "capture-pane -p -S -", "text --styles": "capture-pane -p -e",
	"get cursor": "display -p #{cursor_x},#{cursor_y}", "get size": "display -p #{pane_width},#{pane_height}",
	"get cwd": "display -p #{pane_current_path}", "get title": "display -p #{pane_title}",
	"resize {} {}": "resize-window -x {} -y {}", "scroll up 5": "copy-mode ; send-keys -X -N 5 scroll-up", "scroll down 5": "send-keys -X cancel",
	"type {}": "send-keys -l {}", "write {}": "send-keys -l {}", "key press {}": "send-keys {}", "paste {}": "set-buffer {} ; paste-buffer -p",
	"paste --file {}": "load-buffer {} ; paste-buffer -p", "wait command": "wait-for done", "sessions": "list-sessions",
}

func tmux(b *Bench, s size) contender {
	config := b.File("tmux.conf", fmt.Appendf(nil, "set -g history-limit %d\n", s.history))
	tmux := func(args ...string) func() {
		return call(append([]string{"tmux", "-S", filepath.Join(b.Dir, "tmux-"+s.name), "-f", config}, args...)...)
	}
	Check(os.Unsetenv("TMUX"))
	tmux("new-session", "-d")()
	return contender{"tmux", newInProcessTimer(func(s step) func() {
		if s.Line == "submit {}" {
			return tmux("send-keys", fmt.Sprint(s.Args[0], "; tmux wait-for -S done"), "Enter")
		}
		if line, ok := tmuxLines[s.Line]; ok {
			return tmux(s.fill(line)...)
		}
		return nil
	}), tmux("kill-server")}
}
