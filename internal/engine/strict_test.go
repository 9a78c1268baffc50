package engine

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

var strictPlan = session.Plan{Spawn: protocol.Spawn{Strict: true}}

func TestClosingAStrictSessionReportsAnUnexpectedDeath(t *testing.T) {
	killed := pty.Status{Code: 143, Signal: "Terminated"}
	for name, c := range map[string]struct {
		status  pty.Status
		key     string
		await   bool
		failure string
	}{
		"signal":          {killed, "a", false, "the program died with exit code 143 (Terminated)"},
		"awaited signal":  {killed, "a", true, ""},
		"failing code":    {pty.Status{Code: 3}, "a", false, ""},
		"interrupted":     {pty.Status{Code: 130, Signal: "Interrupt"}, "Ctrl+C", false, ""},
		"fault on Ctrl+C": {pty.Status{Code: 139, Signal: "Segmentation fault"}, "Ctrl+C", false, "the program died"},
	} {
		t.Run(name, func(t *testing.T) {
			runFake(t, strictPlan, onKey(func(f *fakeChild) { f.setTimer(200*ms, func() { f.exit(c.status); f.main.Running = true }) }), func(s *fakeSession) {
				if s.pressKeys(c.key); c.await {
					mustCall(s, protocol.WaitExit, protocol.Wait{})
				}
				_, _, err := call(s, protocol.Close, protocol.CloseArgs{})
				s.checkError(err, c.failure)
			})
		})
	}
}

// Node prints an uncaught error from a timer, then has short timers while it exits.
func TestACrashAfterAnAwaitedTimerFailsTheTest(t *testing.T) {
	for delay := 300 * ms; delay < 400*ms; delay += 20 * ms { // covers every phase of the sampling
		runFake(t, strictPlan, onKey(func(f *fakeChild) {
			f.print("Done\r\n")
			f.setTimer(delay, func() {
				makePeriodic(f)
				f.print("Error: late\r\n    at f (a.js:1:1)\r\n")
				f.after(10*ms, func() { f.exit(pty.Status{Code: 1}); f.main.Running = true })
			})
		}, makePeriodic), func(s *fakeSession) {
			s.pressKeys("a")
			_, _, err := call(s, protocol.Close, protocol.CloseArgs{})
			s.checkError(err, "the program died with exit code 1")
		})
	}
}

func TestCloseAwaitsTheVisibleTimersOfAPeriodicProgram(t *testing.T) {
	for name, c := range map[string]struct {
		timeout  time.Duration // of a second thread's timer, which ends in a crash
		failure  string
		duration time.Duration
	}{
		"within the window": {300 * ms, "the program died", 300 * ms},
		"beyond the window": {time.Minute, "", 32 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			runFake(t, strictPlan, onKey(func(f *fakeChild) {
				printDone(f)
				f.main.Timers = append(f.main.Timers, c.timeout)
				if c.failure != "" {
					f.after(c.timeout, func() { f.exit(pty.Status{Code: 139, Signal: "Segmentation fault"}); f.main.Running = true })
				}
			}, makePeriodic), func(s *fakeSession) {
				s.pressKeys("a")
				_, elapsed, err := call(s, protocol.Verify, protocol.None{})
				s.checkError(err, c.failure)
				s.checkDuration(elapsed, c.duration)
			})
		})
	}
}

func TestCloseAwaitsTheExitAfterATraceback(t *testing.T) {
	runFake(t, strictPlan, onKey(func(f *fakeChild) {
		f.setTimer(240*ms, func() {
			makeLineMode(f)
			f.print("TypeError: no row\r\n    at f (a.js:7:1)\r\n")
			f.runFor(100*ms, func() { f.exit(pty.Status{Code: 1}); f.main.Running = true })
		})
	}, makeEventLoop), func(s *fakeSession) {
		s.pressKeys("a")
		_, _, err := call(s, protocol.Close, protocol.CloseArgs{})
		s.checkError(err, "the program died")
	})
}

func TestTheFinalSnapshotIsObservedForTheWindow(t *testing.T) {
	for _, failure := range []string{"", "the screen changed after the test's last snapshot"} {
		runFake(t, strictPlan, onKey(func(f *fakeChild) {
			f.print("\r\x1b[K" + f.writes[len(f.writes)-1].data)
			if len(f.writes) == 3 && failure != "" {
				f.after(400*ms, func() { f.print("ERROR") })
			}
		}, makePeriodic), func(s *fakeSession) {
			s.pressKeys("a")
			mustCall(s, protocol.ExpectSnapshot, protocol.SnapshotArgs{Name: "a", Update: true})
			s.pressKeys("b")
			synctest.Wait()
			s.pressKeys("a")
			_, elapsed := mustCall(s, protocol.ExpectSnapshot, protocol.SnapshotArgs{Name: "a"})
			s.checkDuration(elapsed, 32*ms)
			_, _, err := call(s, protocol.Verify, protocol.None{})
			s.checkError(err, failure)
		})
	}
}

func TestAWaitThatCannotSucceedFailsAtTheHorizon(t *testing.T) {
	for name, c := range map[string]struct {
		plan     session.Plan
		kind     func(*fakeChild)
		duration time.Duration
	}{
		"waits for the terminal alone": {strictPlan, func(*fakeChild) {}, time.Second},
		"outside a test":               {session.Plan{}, func(*fakeChild) {}, 5 * time.Second},
		"has another descriptor":       {strictPlan, makeEventLoop, 5 * time.Second},
		"has a timer":                  {strictPlan, func(f *fakeChild) { f.main.Timers = []time.Duration{time.Minute} }, 5 * time.Second},
		"may have an alarm":            {strictPlan, func(f *fakeChild) { f.main.CatchesAlarm = true }, 5 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			runFake(t, c.plan, onKey(printDone, c.kind), func(s *fakeSession) {
				s.pressKeys("a")
				elapsed, err := s.expectText("missing", nil)
				s.checkError(err, "timed out")
				s.checkDuration(elapsed, c.duration)
			})
		})
	}
}

func TestUndeliveredInput(t *testing.T) {
	for _, plan := range []session.Plan{{}, strictPlan} {
		check := func(s *fakeSession, result protocol.InputResult, err error, reason string) {
			if plan.Strict {
				s.checkError(err, reason)
			} else if err != nil || result.Sent == nil || !strings.Contains(result.Warning, reason) {
				s.Errorf("got %+v and %v, expected a warning with %q", result, err, reason)
			}
		}
		runFake(t, plan, onKey(func(f *fakeChild) { f.exit(pty.Status{Code: 3}) }), func(s *fakeSession) {
			result, elapsed, err := call(s, protocol.MouseClick, protocol.MouseClickArgs{})
			check(s, result, err, "has not asked for such mouse events")
			s.checkDuration(elapsed, time.Second)
			s.pressKeys("a")
			synctest.Wait()
			result, _, err = call(s, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"a"}})
			check(s, result, err, "the child had exited with 3")
		})
	}
}

func TestAnEarlierInterruptExcusesOnlyItsOwnSignal(t *testing.T) {
	for code, failure := range map[int]string{130: "", 137: "the program died"} {
		runFake(t, strictPlan, onKey(func(f *fakeChild) {
			if len(f.writes) == 2 {
				f.runFor(ms, func() { f.exit(pty.Status{Code: code, Signal: "a signal"}); f.main.Running = true })
			}
		}), func(s *fakeSession) {
			s.pressKeys("Ctrl+C")
			mustCall(s, protocol.WaitIdle, protocol.IdleArgs{})
			s.pressKeys("y")
			_, _, err := call(s, protocol.Close, protocol.CloseArgs{})
			s.checkError(err, failure)
		})
	}
}
