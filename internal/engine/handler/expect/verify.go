package expect

import (
	"tuitest.example/tui-test/internal/engine/crash"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/protocol"
)

// maxCrashReportBytes separates a flood from a program that has printed a traceback and has yet to exit.
const maxCrashReportBytes = 64 << 10

// finalSnapshot is a passed snapshot assertion, and the count of steps before it.
type finalSnapshot struct {
	call      *session.Call
	args      protocol.SnapshotArgs
	stepCount int
}

func countSteps(s *session.Session) int { return s.Journal.DroppedCount + len(s.Journal.Steps) }

// Verify handles protocol.Verify.
func Verify(s *session.Session, c *session.Call, _ *protocol.None) (result protocol.AssertionResult, err error) {
	if !s.Plan.Strict {
		return result, nil
	}
	if err = checkEndOfTest(s, c); err == nil {
		s.WarnOfUncheckedExit(c, &result.Warnings)
	}
	return result, err
}

// checkEndOfTest lets the last input take effect, observes a final snapshot for
// the rest of the window, and fails on an unexpected death.
func checkEndOfTest(s *session.Session, c *session.Call) error {
	final := session.GetExtension[finalSnapshot](s)
	endsWithSnapshot := final.call != nil && final.stepCount+1 == countSteps(s)
	required := settle.Requirement{Bounded: true, TimerWindow: s.GetWindow(), MinFloodBytes: maxCrashReportBytes}
	if endsWithSnapshot {
		required.Window = s.GetWindow()
	}
	var shutdown crash.ShutdownWatcher
	if _, err := s.TryWait(c, settle.BusyTimeout+required.TimerWindow, func(o *probe.Observation) bool {
		return !s.IsShuttingDown(o, &shutdown) && s.CheckSettled(o, required).Evidence != ""
	}); err != nil {
		return err
	}
	if err := s.CheckUnexpectedDeath(c); err != nil || !endsWithSnapshot {
		return err
	}
	recheck := *final.call
	recheck.Context, recheck.Timeout = c.Context, 0
	_, err := Snapshot(s, &recheck, &final.args)
	if final.call = nil; protocol.KindOf(err) == protocol.KindAssertion {
		protocol.AsError(err).AddPrefix("the screen changed after the test's last snapshot: ")
	}
	return err
}
