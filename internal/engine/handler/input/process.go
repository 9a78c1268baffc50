package input

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

const (
	// shellSignalTimeout is how long a shell has to act on a signal before it gets SIGHUP.
	shellSignalTimeout = 100 * time.Millisecond
	// killTimeout is how long a call waits for the child to die.
	killTimeout = time.Second
)

// Resize handles protocol.Resize.
func Resize(s *session.Session, c *session.Call, args *protocol.ResizeArgs) error {
	if !s.HasExited() { // an empty input waits until the program would receive a key
		if _, err := s.SendInput(c, protocol.TypingOptions{}, func(*session.InputSender) error { return nil }); err != nil {
			return err
		}
	}
	s.ResizeScreen(args.Cols, args.Rows)
	s.NoteEvent() // after the reflow, which is not the program's reaction
	if s.HasExited() {
		return nil
	}
	if err := s.Child.Resize(args.Cols, args.Rows); err != nil {
		return err
	}
	return s.SendNotifications(c)
}

// Kill handles protocol.Kill.
func Kill(s *session.Session, c *session.Call, _ *protocol.None) error {
	return Signal(s, c, &protocol.SignalArgs{Name: "KILL"})
}

// Signal handles protocol.Signal.
func Signal(s *session.Session, c *session.Call, args *protocol.SignalArgs) error {
	name := args.Name
	if name != "KILL" {
		if err := s.WaitBeforeSignal(c); err != nil {
			return err
		}
	}
	if s.HasExited() {
		return nil
	}
	s.NoteEvent()
	s.NoteSignalSent(name)
	s.Prompt.NoteSignal(time.Now())
	s.Log.Eventf("signal %s", name)
	if err := s.Child.Signal(name); err != nil {
		return err
	}
	if s.Plan.Shell != "" && (name == "TERM" || name == "QUIT") { // an interactive shell ignores these
		if exited, err := s.TryWait(c, shellSignalTimeout, (*probe.Observation).HasExited); exited || err != nil {
			return err
		}
		if err := s.Child.Signal("HUP"); err != nil {
			return err
		}
	} else if name != "KILL" {
		return nil
	}
	_, err := s.TryWait(c, killTimeout, (*probe.Observation).HasExited)
	return err
}
