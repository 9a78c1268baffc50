package session

import (
	"errors"
	"fmt"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// NoTimeout is for waits whose condition has its own deadlines.
const NoTimeout = 100 * 365 * 24 * time.Hour

// IsUnmet reports whether err is a timeout, or the child's exit, before a condition was met.
func IsUnmet(err error) bool {
	return errors.Is(err, terminal.ErrTimedOut) || errors.Is(err, terminal.ErrExited)
}

// ErrStalled ends a wait that only more input could satisfy.
var ErrStalled = fmt.Errorf("stalled: %w", terminal.ErrTimedOut)

// WaitUntil waits for a condition that the call requires. Explain turns an unmet one into a failure.
func (s *Session) WaitUntil(c *Call, timeout time.Duration, condition terminal.Condition) error {
	start := time.Now()
	return s.waitUntil(c, timeout, func(o *probe.Observation) (bool, error) {
		switch met, err := condition(o); {
		case met || err != nil:
			return met, err
		case o.Blocker != "":
			return false, s.Fail(c, Failure{
				Reason: protocol.ReasonTimedOut, Hints: protocol.HintProgramBusy.List(),
				Summary: DescribeUnmetCall(c, terminal.ErrTimedOut, c.Op.Command(), "it holds so far, but the program has not finished with the last input: "+o.Blocker),
			})
		case o.NextTime().IsZero() && s.Hooks.HasOnlyCaller() && s.Settle.IsStalled(o, s.Prompt, start):
			c.Timeout = o.Now.Sub(start).Truncate(100 * time.Millisecond) // for the message
			return false, ErrStalled
		}
		return false, nil
	})
}

func (s *Session) waitUntil(c *Call, timeout time.Duration, condition terminal.Condition) error {
	err := s.Terminal.WaitUntil(c.Context, timeout, func(o *probe.Observation) (bool, error) {
		s.Prompt.Update(o)
		return condition(o)
	})
	switch {
	case errors.Is(err, terminal.ErrClosed):
		return s.CheckUsable()
	case err != nil && errors.Is(err, c.Context.Err()):
		return c.NewCancelledError()
	}
	return err
}

// TryWait waits up to timeout for condition. A timeout or child exit returns false, not an error.
func (s *Session) TryWait(c *Call, timeout time.Duration, condition func(*probe.Observation) bool) (met bool, err error) {
	if err = s.waitUntil(c, timeout, func(o *probe.Observation) (bool, error) { return condition(o), nil }); IsUnmet(err) {
		return false, nil
	}
	return err == nil, err
}

// IsIdle reports whether the screen is unchanged and the program has had time to
// react. A program that is starting, or waiting for a processor, is not idle.
func (s *Session) IsIdle(o *probe.Observation, detector *settle.IdleDetector) bool {
	return detector.IsUnchanged(o, s.Settle.Input.Time) && s.HasReacted(o)
}

// TryWaitForIdle waits up to timeout for the masked screen to be idle.
func (s *Session) TryWaitForIdle(c *Call, timeout time.Duration, mask *locator.View) (idle bool, detector *settle.IdleDetector, err error) {
	detector = settle.NewIdleDetector(s, mask, settle.IdleTime)
	idle, err = s.TryWait(c, timeout, func(o *probe.Observation) bool { return s.IsIdle(o, detector) })
	return idle, detector, err
}

// WaitForIdle fails, under name, unless the masked screen is idle within the call's timeout.
func (s *Session) WaitForIdle(c *Call, mask *locator.View, name string) error {
	idle, detector, err := s.TryWaitForIdle(c, c.Timeout, mask)
	if idle || err != nil {
		return err
	}
	if _, _, err := mask.Apply(s.GetMessageScreen()); err != nil {
		return s.ExplainScope(c, err)
	}
	f := Failure{Reason: protocol.ReasonTimedOut, Summary: DescribeUnmetCall(c, terminal.ErrTimedOut, name, "the screen was not still for "+FormatDuration(settle.IdleTime))}
	f.Actual, f.Hints = detector.DescribeLastChange()
	return s.Fail(c, f)
}
