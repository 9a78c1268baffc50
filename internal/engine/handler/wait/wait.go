// Package wait handles the wait operations that are not assertions about the screen.
package wait

import (
	"errors"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/protocol"
)

// ForCommand handles protocol.WaitCommand.
func ForCommand(s *session.Session, c *session.Call, _ *protocol.Wait) error {
	return s.NewCommandWait(c, "wait command").WaitAndAcknowledge()
}

// ForInput handles protocol.WaitInput.
func ForInput(s *session.Session, c *session.Call, _ *protocol.Wait) (result protocol.SettleResult, _ error) {
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		check := s.CheckSettled(o, settle.Requirement{RefreshIdle: true})
		if result.Evidence, result.Idle = check.Evidence, check.IsIdle(); check.Waiting || check.Evidence == "" && (result.WaitedFor == "" || o.DeadlineExpired) {
			result.WaitedFor = check.Pending
		}
		return check.Evidence != "", nil
	})
	return result, s.Explain(c, err, func() session.Failure {
		return session.Failure{Summary: session.DescribeUnmetCall(c, err, "wait input", "the program has not finished with the last input: "+result.WaitedFor)}
	})
}

// ForIdle handles protocol.WaitIdle.
func ForIdle(s *session.Session, c *session.Call, args *protocol.IdleArgs) error {
	mask, err := s.CompileView(args.MaskOptions)
	if err != nil {
		return err
	}
	return s.WaitForIdle(c, mask, "wait idle")
}

// ForExit handles protocol.WaitExit.
func ForExit(s *session.Session, c *session.Call, _ *protocol.Wait) error {
	err := waitOrFail(s, c, "the child is still running", (*probe.Observation).HasExited)
	if err == nil {
		s.AcknowledgeExit()
	}
	return err
}

// ForReady handles protocol.WaitReady.
func ForReady(s *session.Session, c *session.Call, _ *protocol.Wait) error {
	return waitOrFail(s, c, "no prompt is ready for a command", func(o *probe.Observation) bool {
		return !s.IsInnerShellStarting(o) && s.IsReady() && s.Prompt.IsPromptCurrent()
	})
}

// ForBell handles protocol.WaitBell.
func ForBell(s *session.Session, c *session.Call, _ *protocol.Wait) error {
	err := s.WaitUntil(c, c.Timeout, func(*probe.Observation) (bool, error) { return s.Bells.Count > s.Bells.ConsumedCount, nil })
	if err == nil {
		s.Bells.ConsumedCount++
	}
	return s.Explain(c, err, func() session.Failure {
		if errors.Is(err, terminal.ErrExited) {
			return session.Failure{Summary: "session exited before a bell was received"}
		}
		return session.Failure{Summary: session.DescribeUnmetCall(c, err, "wait bell", "no bell has rung since the last input")}
	})
}

func waitOrFail(s *session.Session, c *session.Call, reason string, condition func(*probe.Observation) bool) error {
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) { return condition(o), nil })
	return s.Explain(c, err, func() session.Failure {
		return session.Failure{Summary: session.DescribeUnmetCall(c, err, c.Op.Command(), reason)}
	})
}
