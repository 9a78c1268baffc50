package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

func init() {
	local(protocol.Sessions, listSessions)
	local(protocol.Close, closeSessions)
	local(protocol.Interrupt, interruptSession)
	local(protocol.DaemonStart, startDaemon)
	local(protocol.DaemonStatus, printDaemonStatus)
	local(protocol.DaemonStop, stopDaemons)
}

func listSessions(ctx context.Context, in *Invocation, _ *protocol.None) error {
	list, err := client.Call(ctx, in.Terminal, protocol.Sessions, protocol.None{})
	if err != nil {
		return err
	}
	return in.PrintTextOrJSON(cmp.Or(strings.Join(list.Sessions, "\n"), "no active sessions"), list)
}

func closeSessions(ctx context.Context, in *Invocation, a *protocol.CloseArgs) error {
	if err := in.Forward(ctx); err != nil || !a.All || in.JSON {
		return err
	}
	return in.PrintLine("closed all sessions")
}

// interruptSession also succeeds if the session has no daemon.
func interruptSession(ctx context.Context, in *Invocation, args *protocol.None) error {
	if _, err := client.Call(ctx, in.Terminal, protocol.Interrupt, *args); protocol.IgnoreNoSession(err) != nil {
		return err
	}
	return in.Print(args)
}

func startDaemon(ctx context.Context, in *Invocation, _ *protocol.None) error {
	if err := in.RequireDaemons(); err != nil {
		return err
	}
	name := in.Terminal.Session
	did, err := in.daemons.Start(ctx, name)
	if err != nil {
		return err
	}
	plain := "daemon already running"
	if did.Restarted {
		plain = "restarted daemon"
	} else if did.Started {
		plain = "started daemon"
	}
	return in.PrintTextOrJSON(fmt.Sprintf("%s for session '%s'", plain, name),
		map[string]any{"ok": true, "restarted": did.Restarted, "session": name, "started": did.Started})
}

func newNoDaemonError(session string) error {
	return protocol.Errorf(protocol.KindNoSession, "no daemon running for session '%s'", session)
}

func printDaemonStatus(ctx context.Context, in *Invocation, _ *protocol.None) error {
	err := in.Forward(ctx)
	if protocol.KindOf(err) != protocol.KindNoSession {
		return err
	}
	if name := in.Terminal.Session; !in.JSON {
		return newNoDaemonError(name)
	} else if err := in.PrintJSON(map[string]any{"pid": nil, "running": false, "session": name}, false); err != nil {
		return err
	}
	return ExitStatus(protocol.KindNoSession.ExitCode())
}

func stopDaemons(ctx context.Context, in *Invocation, a *protocol.StopArgs) (err error) {
	if err := in.RequireDaemons(); err != nil {
		return err
	}
	var stopped []string
	switch {
	case a.All:
		stopped, err = in.daemons.StopAll(ctx)
	case cmp.Or(in.Globals.Session, in.Session) == "":
		err = protocol.Usagef("daemon stop needs a target: --session NAME, or --all")
	default:
		stopped, err = in.daemons.Stop(ctx, in.Terminal.Session)
	}
	if err != nil {
		return err
	}
	if len(stopped) == 0 && !a.All {
		return newNoDaemonError(in.Terminal.Session)
	}
	var lines []string
	for _, name := range stopped {
		lines = append(lines, fmt.Sprintf("stopped daemon for session '%s'", name))
	}
	return in.PrintTextOrJSON(cmp.Or(strings.Join(lines, "\n"), "no daemons running"), map[string]any{"ok": true, "stopped": stopped})
}
