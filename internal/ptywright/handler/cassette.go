package handler

import (
	"io"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/ptywright/cassette"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// PlanCassette returns the plan of a session that replays a cassette and runs no process.
func PlanCassette(caller protocol.Caller, args *protocol.RunArgs) (session.Plan, error) {
	if len(args.Args) > 0 {
		return session.Plan{}, protocol.OptionError("%s takes one cassette, and no arguments", "replay")
	}
	recording, err := cassette.Read(caller.Abs(args.Program), args.Program)
	if err != nil {
		return session.Plan{}, err
	}
	plan := session.Plan{Spawn: args.Spawn, Argv: []string{args.Program}}
	plan.Cols, plan.Rows = recording.Terminal.Cols, recording.Terminal.Rows
	plan.NewChild = func(s *session.Session) terminal.Child {
		return &player{session: s, events: recording.Events, exitCode: recording.Status()}
	}
	return plan, nil
}

// player is a terminal.Child whose output is a cassette's events.
type player struct {
	terminal.NoProcess
	session  *session.Session
	events   []cassette.Event
	exitCode int

	pending []byte
	exited  bool
}

func (p *player) Read(buffer []byte) (int, error) {
	for ; len(p.pending) == 0 && len(p.events) > 0; p.events = p.events[1:] {
		switch event, s := p.events[0], p.session; event.Type {
		case cassette.Output:
			p.pending = event.Data
		case cassette.Resize:
			s.Locked(func() {
				if s.CheckUsable() == nil {
					s.ResizeScreen(event.Cols, event.Rows)
				}
			})
		}
	}
	n := copy(buffer, p.pending)
	switch p.pending = p.pending[n:]; {
	case n > 0:
		return n, nil
	case p.exited:
		return 0, io.EOF
	}
	p.exited = true
	return 0, pty.ErrExited
}

func (p *player) Status() pty.Status { return pty.Status{Code: p.exitCode} }
