package tools

import (
	"cmp"
	"context"
	"fmt"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/monitor"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.Monitor, func(ctx context.Context, in *invocation, a *protocol.MonitorArgs) error {
		return in.watch(ctx, monitor.Options{Interactive: a.Interactive})
	})
	bind(protocol.Attach, func(ctx context.Context, in *invocation, _ *protocol.None) error {
		return in.watch(ctx, monitor.Options{Interactive: true})
	})
	bind(protocol.Run, func(ctx context.Context, in *invocation, a *protocol.RunArgs) error {
		if err := in.checkProgramIsNotScript(a); err != nil {
			return err
		}
		if a.Attach {
			return in.runAttached(ctx, a)
		}
		return in.Forward(ctx)
	})
}

func (in *invocation) getConsole(command string) (*monitor.Console, error) {
	if console := monitor.FindConsole(in.Stdin, in.Stdout); console != nil {
		return console, nil
	}
	return nil, protocol.Usagef("%s needs a terminal as its input and output; to read the screen from a script, use `tui-test text`", command)
}

// runAttached starts the program at this terminal's size, unless it was given another.
func (in *invocation) runAttached(ctx context.Context, a *protocol.RunArgs) error {
	console, err := in.getConsole("run --attach")
	if err != nil {
		return err
	}
	fit, room := a.Cols == 0 && a.Rows == 0, console.GetAvailableSize()
	a.Cols, a.Rows = cmp.Or(a.Cols, room.Cols), cmp.Or(a.Rows, room.Rows)
	opened, err := client.Call(ctx, in.Terminal, protocol.Run, *a)
	if err != nil {
		return err
	}
	if opened.Reused { // the status that the caller waits for would be another program's
		return protocol.Usagef("session '%s' is already open; join it with `tui-test attach`, or replace it with --restart", opened.Session)
	}
	in.PrintNote(opened.GetWarning())
	return in.watch(ctx, monitor.Options{Interactive: true, Fit: fit, UntilExit: true})
}

func (in *invocation) watch(ctx context.Context, o monitor.Options) error {
	if err := in.selectAgentSession(ctx); err != nil {
		return err
	}
	if _, err := client.Call(ctx, in.Terminal, protocol.DaemonStatus, protocol.None{}); err != nil {
		return err
	}
	console, err := in.getConsole(in.Op.Command())
	if err != nil {
		return err
	}
	switch outcome, err := monitor.Run(ctx, in.Terminal, console, o); {
	case err != nil:
		return err
	case outcome.Signal != 0:
		return cli.ExitStatus(pty.SignalStatus + outcome.Signal)
	case outcome.Ended && o.UntilExit:
		return protocol.Errorf(protocol.KindNoSession, "session ended before the program exited")
	case outcome.Ended:
		return in.PrintLine("session ended")
	case outcome.Exited != nil:
		return in.printLastScreen(ctx, *outcome.Exited)
	case o.Interactive:
		in.PrintNote(fmt.Sprintf("detached; session '%s' is still open", in.Terminal.Session))
	}
	return nil
}

// printLastScreen prints what the program would have left in a terminal of its
// own, since the viewer's screen has gone.
func (in *invocation) printLastScreen(ctx context.Context, status int) error {
	screen, err := client.Call(ctx, in.Terminal, protocol.GetText, protocol.TextArgs{Full: true})
	if err == nil && screen.Text != "" {
		err = in.PrintLine(screen.Text)
	}
	if status != 0 {
		return cli.ExitStatus(status)
	}
	return err
}
