package session

import (
	"fmt"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/protocol"
)

// extensionTimeout is how long after the input an assertion that already holds
// may outlast its own timeout, to complete the horizon or the window.
const extensionTimeout = settle.BusyTimeout + settle.DefaultWindow

// CheckSettled reports whether the program has finished with the last input.
func (s *Session) CheckSettled(o *probe.Observation, required settle.Requirement) settle.Result {
	if len(s.input.semaphore) > 0 && !s.HasExited() {
		o.Poll()
		return settle.Result{Pending: "another call is sending input"}
	}
	return s.Settle.Check(o, s.Prompt, required)
}

// HasReacted reports whether the screen shows the reaction to the last input, as
// far as a bounded wait can tell. It is for reads; assertions use CanTrustScreen.
func (s *Session) HasReacted(o *probe.Observation) bool {
	return s.CheckSettled(o, settle.Requirement{Bounded: true}).Evidence != "" || o.DeadlineExpired
}

// HasStoppedDrawing reports whether the screen is not in the middle of an update.
func (s *Session) HasStoppedDrawing(o *probe.Observation) bool {
	return s.CheckSettled(o, settle.Requirement{OnlyDrawing: true}).Evidence != "" || o.DeadlineExpired
}

// CanTrustScreen reports whether an assertion that the screen from before the
// last input would also satisfy can pass.
func (s *Session) CanTrustScreen(o *probe.Observation, warnings *protocol.Warnings) bool {
	return s.CanPass(o, settle.Requirement{}, warnings)
}

// CanTrustAbsence is CanTrustScreen for an assertion that nothing has appeared or changed.
func (s *Session) CanTrustAbsence(o *probe.Observation, warnings *protocol.Warnings) bool {
	return s.CanPass(o, settle.Requirement{Window: s.GetWindow()}, warnings)
}

// CanTrustState is CanTrustAbsence for a state that already held before the last input, and otherwise CanTrustScreen.
func (s *Session) CanTrustState(o *probe.Observation, heldBefore bool, warnings *protocol.Warnings) bool {
	if heldBefore {
		return s.CanTrustAbsence(o, warnings)
	}
	return s.CanTrustScreen(o, warnings)
}

// GetWindow returns the observation window of absence checks. An explicit duration replaces it.
func (s *Session) GetWindow() time.Duration {
	switch {
	case s.holdCount > 0:
		return 0
	case s.Plan.Profile.AbsenceWindow != nil:
		return protocol.Millis(*s.Plan.Profile.AbsenceWindow)
	}
	return settle.DefaultWindow
}

// CanPass reports whether an assertion that holds now has the required evidence.
// A timeout of 0 asks for none. At the deadline, a running program fails the
// assertion, and one that only waits lets it pass with a warning.
func (s *Session) CanPass(o *probe.Observation, required settle.Requirement, warnings *protocol.Warnings) bool {
	if o.Timeout == 0 {
		return true
	}
	result := s.CheckSettled(o, required)
	switch {
	case result.Evidence != "":
		return true
	case !o.DeadlineExpired:
	// The result for a loop that sleeps must not depend on which sample meets the deadline.
	case o.Now.Before(s.Settle.Input.Time.Add(extensionTimeout + required.Window)), result.WasWaiting:
		o.ExtendDeadline()
	case result.Running:
		o.Blocker = result.Pending
	default:
		warnings.AddWarning("this was checked before the program had finished with the last input: " + result.Pending)
		return true
	}
	return false
}

// describePendingWork returns what the program is still doing about the last input, or "".
func (s *Session) describePendingWork() string {
	o := probe.Observation{Source: s.Terminal}
	o.Begin(time.Now(), time.Now())
	if result := s.Settle.Check(&o, s.Prompt, settle.Requirement{Bounded: true}); result.Waiting {
		return result.Pending
	}
	return ""
}

// Hold runs an assertion, then requires it to keep passing for duration.
// recheck runs it again with a timeout of 0.
func (s *Session) Hold(c *Call, duration time.Duration, assert, recheck func() error) error {
	s.holdCount++
	err := assert()
	if s.holdCount--; err != nil {
		return err
	}
	start := time.Now()
	err = s.waitUntil(c, duration, func(o *probe.Observation) (bool, error) {
		if err := recheck(); err != nil {
			e := protocol.AsError(err)
			e.AddPrefix(fmt.Sprintf("the assertion held for only %dms of %s: ", o.Now.Sub(start).Milliseconds(), FormatDuration(duration)))
			return false, e
		}
		o.Poll() // an assertion about a file has no event
		return o.DeadlineExpired, nil
	})
	return err
}
