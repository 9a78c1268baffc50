package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

func doNothing() {}

// onKey returns a set-up function for a program of some kinds that reacts to each key.
func onKey(react func(*fakeChild), kinds ...func(*fakeChild)) func(*fakeChild) {
	return func(f *fakeChild) {
		for _, kind := range kinds {
			kind(f)
		}
		f.print("ready\r\n")
		f.onInput = func(string) { react(f) }
	}
}

func printDone(f *fakeChild) { f.print("done") }

func TestEvidence(t *testing.T) {
	for _, c := range []struct {
		name     string
		setUp    func(*fakeChild)
		evidence protocol.Evidence
		duration time.Duration
	}{
		{"exit", onKey(func(f *fakeChild) { f.runFor(30*ms, func() { f.exit(pty.Status{}) }) }), protocol.EvidenceExit, 30 * ms},
		{"blocking reader", onKey(printDone), protocol.EvidenceReading, 0},
		{"blocking reader that sleeps past the horizon", onKey(func(f *fakeChild) { f.sleepFor(3*time.Second, doNothing) }), protocol.EvidenceReading, 3 * time.Second},
		{"blocking reader that sleeps past the timeout", onKey(func(f *fakeChild) { f.sleepFor(time.Minute, doNothing) }), protocol.EvidenceIdle, 0},
		{"event loop", onKey(printDone, makeEventLoop), protocol.EvidenceIdle, 0},
		{"timer within the horizon", onKey(func(f *fakeChild) { f.setTimer(time.Second, doNothing) }, makeEventLoop), protocol.EvidenceIdle, time.Second},
		{"timer beyond the horizon", onKey(func(f *fakeChild) { f.setTimer(1500*ms, doNothing) }, makeEventLoop), protocol.EvidenceIdle, 0},
		{"running past the horizon", onKey(func(f *fakeChild) { f.runFor(4*time.Second, doNothing) }, makeEventLoop), protocol.EvidenceIdle, 4 * time.Second},
		{"child process", onKey(func(f *fakeChild) { f.startProcess(300*ms, doNothing) }, makeEventLoop), protocol.EvidenceIdle, 300 * ms},
		{"socket", onKey(func(f *fakeChild) { f.sendRequest(300*ms, doNothing) }, makeEventLoop), protocol.EvidenceIdle, 300 * ms},
		{"socket with no reply", onKey(func(f *fakeChild) { f.sendRequest(time.Minute, doNothing) }, makeEventLoop), protocol.EvidenceUnchanged, 1100 * ms},
		{"unread input", onKey(func(f *fakeChild) { f.unread = true }, makeEventLoop), protocol.EvidenceUnchanged, 1100 * ms},
		{"open frame", onKey(func(f *fakeChild) {
			f.print("\x1b[?2026hdone")
			f.after(80*ms, func() { f.print("\x1b[?2026l") })
		}, makeEventLoop), protocol.EvidenceIdle, 80 * ms},
		{"periodic", onKey(printDone, makePeriodic), protocol.EvidenceQuiet, 32 * ms},
		{"periodic with a long period", onKey(printDone, func(f *fakeChild) { f.main.Timers = []time.Duration{500 * ms} }), protocol.EvidenceQuiet, 50 * ms},
		{"a frame timer before the input, and a longer one after it", onKey(func(f *fakeChild) {
			printDone(f)
			f.setTimer(34*ms, func() { f.setTimer(166*ms, doNothing) })
		}, makeEventLoop, func(f *fakeChild) { f.main.Timers = []time.Duration{5 * ms} }), protocol.EvidenceIdle, 200 * ms},
		{"periodic with no reaction", onKey(func(*fakeChild) {}, makePeriodic), protocol.EvidenceUnchanged, 250 * ms},
		{"periodic and animated", onKey(func(f *fakeChild) { f.animate(16 * ms) }, makePeriodic), protocol.EvidenceChanging, 250 * ms},
		{"periodic after a CPU burst", onKey(func(f *fakeChild) { printDone(f); f.runFor(20*ms, doNothing) }, makePeriodic), protocol.EvidenceQuiet, 52 * ms},
		{"periodic after a child process", onKey(func(f *fakeChild) { printDone(f); f.startProcess(400*ms, func() { printDone(f) }) }, makePeriodic), protocol.EvidenceQuiet, 432 * ms},
		{"opaque", onKey(printDone, makeOpaque), protocol.EvidenceQuiet, 50 * ms},
		{"opaque with only the kernel's echo", onKey(func(*fakeChild) {}, makeOpaque, makeLineMode), protocol.EvidenceUnchanged, 250 * ms},
		{"relay", onKey(printDone, makeEventLoop, func(f *fakeChild) { f.main.Relay = true }), protocol.EvidenceQuiet, 50 * ms},
		{"always running", onKey(printDone, func(f *fakeChild) { f.main.Running = true }), protocol.EvidenceQuiet, 2050 * ms},
	} {
		t.Run(c.name, func(t *testing.T) {
			runFake(t, session.Plan{}, c.setUp, func(s *fakeSession) {
				s.pressKeys("a")
				result, elapsed := mustCall(s, protocol.WaitInput, protocol.Wait{})
				if result.Evidence != c.evidence {
					s.Errorf("got evidence %q, expected %q", result.Evidence, c.evidence)
				}
				s.checkDuration(elapsed, c.duration)
			})
		})
	}
}

func TestPromptEvidenceAwaitsBackgroundJobs(t *testing.T) {
	runFake(t, session.Plan{Shell: "sh"}, func(f *fakeChild) {
		makeShell(f, func() {
			f.print(commandStartMark)
			f.startProcess(320*ms, doNothing)
			f.finishCommand(0)
		})
	}, func(s *fakeSession) {
		s.submitText("job &")
		result, elapsed := mustCall(s, protocol.WaitInput, protocol.Wait{})
		if result.Evidence != protocol.EvidencePrompt || !strings.HasPrefix(result.WaitedFor, "sleep is waiting for a timer due in ") {
			s.Errorf("got %+v", result)
		}
		s.checkDuration(elapsed, 320*ms)
	})
}

func TestLateErrorsFailAbsenceChecks(t *testing.T) {
	type cause func(f *fakeChild, delay time.Duration, done func())
	var hiddenTimer cause = (*fakeChild).after
	for name, c := range map[string]struct {
		kind     func(*fakeChild)
		cause    cause
		maxDelay time.Duration
	}{
		"quiescent timer":         {makeEventLoop, (*fakeChild).setTimer, time.Second},
		"quiescent CPU":           {makeEventLoop, (*fakeChild).runFor, time.Second},
		"quiescent child":         {makeEventLoop, (*fakeChild).startProcess, time.Second},
		"quiescent socket":        {makeEventLoop, (*fakeChild).sendRequest, time.Second},
		"periodic timer":          {makePeriodic, hiddenTimer, 450 * ms},
		"periodic CPU":            {makePeriodic, (*fakeChild).runFor, time.Second},
		"periodic child":          {makePeriodic, (*fakeChild).startProcess, time.Second},
		"periodic socket":         {makePeriodic, (*fakeChild).sendRequest, time.Second},
		"socket with no counters": {func(f *fakeChild) { makeEventLoop(f); f.main.Sockets = []pty.Socket{{ID: 1}} }, hiddenTimer, time.Second},
		"opaque":                  {makeOpaque, hiddenTimer, 450 * ms},
		// The timer of the first paint makes the program look periodic.
		"transient timer": {makePeriodic, (*fakeChild).setTimer, time.Second},
	} {
		for _, delay := range []time.Duration{100 * ms, c.maxDelay} {
			t.Run(fmt.Sprint(name, " ", delay), func(t *testing.T) {
				runFake(t, session.Plan{}, onKey(func(f *fakeChild) {
					f.print("Saving")
					c.cause(f, delay, func() {
						if len(f.main.Timers) > 0 {
							f.after(16*ms, func() { f.print("ERROR") }) // at the next frame
						} else {
							f.print("ERROR")
						}
					})
				}, c.kind), func(s *fakeSession) {
					s.pressKeys("a")
					_, err := s.expectText("ERROR", negate)
					s.checkError(err, "waiting for 'ERROR' to be hidden")
				})
			})
		}
	}
}

func TestWhatEachCheckWaitsFor(t *testing.T) {
	replaceText := func(f *fakeChild) { f.print("\x1b[2J\x1b[Hdone") }
	withTimeout := func(milliseconds int64) func(*protocol.ExpectTextArgs) {
		return func(args *protocol.ExpectTextArgs) { args.Not, args.Timeout = true, &milliseconds }
	}
	holdFor := func(args *protocol.ExpectTextArgs) { args.Not, args.For = true, new(int64(2000)) }
	withTimer := func(react func(*fakeChild)) func(*fakeChild) {
		return onKey(func(f *fakeChild) { react(f); f.setTimer(300*ms, doNothing) }, makeEventLoop)
	}
	for _, c := range []struct {
		name     string
		setUp    func(*fakeChild)
		text     string
		options  func(*protocol.ExpectTextArgs)
		duration time.Duration
		failure  string
	}{
		{"new text", withTimer(printDone), "done", nil, 0, ""},
		{"text that disappeared", withTimer(replaceText), "ready", negate, 0, ""},
		{"old text", withTimer(printDone), "ready", nil, 300 * ms, ""},
		{"old text, with a timer beside a periodic one", onKey(func(f *fakeChild) {
			printDone(f)
			f.main.Timers = append(f.main.Timers, 200*ms)
			f.after(200*ms, func() { makePeriodic(f); replaceText(f) })
		}, makePeriodic), "ready", nil, 5000 * ms, "waiting for 'ready' to be visible"},
		{"old text with new", withTimer(printDone), "ready", func(args *protocol.ExpectTextArgs) { args.New = true }, 5 * time.Second, "drawn before the last input"},
		{"absence when quiescent", onKey(printDone, makeEventLoop), "ERROR", negate, 0, ""},
		{"absence when periodic", onKey(printDone, makePeriodic), "ERROR", negate, 500 * ms, ""},
		{"absence when opaque in line mode", onKey(func(*fakeChild) {}, makeOpaque, makeLineMode), "ERROR", negate, 1100 * ms, ""},
		{"a short timeout does not cut the window", onKey(printDone, makePeriodic), "ERROR", withTimeout(100), 500 * ms, ""},
		{"a timeout of 0 checks once", onKey(printDone, makePeriodic), "ERROR", withTimeout(0), 0, ""},
		{"still running at the timeout", onKey(func(f *fakeChild) { f.runFor(time.Minute, doNothing) }), "ERROR", negate, 5 * time.Second, "has not finished with the last input: app is running"},
		{"running between two timers at the timeout", onKey(func(f *fakeChild) {
			f.sleepFor(4900*ms, func() { f.runFor(300*ms, func() { f.sleepFor(time.Second, doNothing) }) })
		}), "ERROR", negate, 5200 * ms, ""},
		{"running indefinitely after a timer", onKey(func(f *fakeChild) {
			f.sleepFor(4900*ms, func() { f.runFor(time.Minute, doNothing) })
		}), "ERROR", negate, 6900 * ms, "app is running"},
		{"hold", onKey(printDone, makeEventLoop), "ERROR", holdFor, 2 * time.Second, ""},
		{"hold that breaks", onKey(func(f *fakeChild) { f.after(1500*ms, func() { f.print("ERROR") }) }), "ERROR", holdFor, 1500 * ms, "held for only 1500ms of 2s"},
		{"crash", onKey(func(f *fakeChild) { f.exit(pty.Status{Code: 139, Signal: "Segmentation fault"}); f.main.Running = true }), "ERROR", negate, 0, "the program crashed"},
		{"a failure names a timer", withTimer(printDone), "missing", func(args *protocol.ExpectTextArgs) { args.Timeout = new(int64(100)) }, 100 * ms, "note:     app is waiting for a timer due in "},
	} {
		t.Run(c.name, func(t *testing.T) {
			runFake(t, session.Plan{}, c.setUp, func(s *fakeSession) {
				s.pressKeys("a")
				elapsed, err := s.expectText(c.text, c.options)
				s.checkError(err, c.failure)
				s.checkDuration(elapsed, c.duration)
			})
		})
	}
}

func TestAbsenceChecksShareTheProfilesWindow(t *testing.T) {
	var plan session.Plan
	plan.Profile.AbsenceWindow = new(int64(800))
	runFake(t, plan, onKey(printDone, makePeriodic), func(s *fakeSession) {
		s.pressKeys("a")
		for _, expected := range []time.Duration{800 * ms, 0} {
			elapsed, err := s.expectText("ERROR", negate)
			s.checkError(err, "")
			s.checkDuration(elapsed, expected)
		}
	})
}

func TestIdleCountsFromTheLastVisibleChange(t *testing.T) {
	runFake(t, session.Plan{}, onKey(func(f *fakeChild) {
		f.after(200*ms, func() { printDone(f) })
		f.after(400*ms, func() { f.print("\x1b[H") }) // moves only the cursor
	}), func(s *fakeSession) {
		s.pressKeys("a")
		_, elapsed := mustCall(s, protocol.WaitIdle, protocol.IdleArgs{})
		s.checkDuration(elapsed, 450*ms)
	})
}

func TestCommandWaits(t *testing.T) {
	for name, c := range map[string]struct {
		run      func(*fakeChild)
		duration time.Duration
		failure  string
	}{
		"finishes": {func(f *fakeChild) {
			f.print(commandStartMark)
			f.sleepFor(2*time.Second, func() { f.finishCommand(0) })
		}, 2 * time.Second, ""},
		"continuation prompt":   {func(f *fakeChild) { f.print("\r\n\x1b]133;A;k=s\a> \x1b]133;B\a") }, 0, "the shell wants more input"},
		"unmarked continuation": {func(f *fakeChild) { f.after(ms, func() { f.print("\r\n> ") }) }, 750 * ms, "the shell wants more input"},
	} {
		t.Run(name, func(t *testing.T) {
			runFake(t, session.Plan{Shell: "sh"}, func(f *fakeChild) { makeShell(f, func() { c.run(f) }) }, func(s *fakeSession) {
				s.submitText("command")
				_, elapsed, err := call(s, protocol.WaitCommand, protocol.Wait{})
				s.checkError(err, c.failure)
				s.checkDuration(elapsed, c.duration)
			})
		})
	}
	t.Run("no marks", func(t *testing.T) {
		runFake(t, session.Plan{}, onKey(printDone), func(s *fakeSession) {
			s.pressKeys("a")
			_, elapsed := mustCall(s, protocol.WaitCommand, protocol.Wait{})
			s.checkDuration(elapsed, 300*ms)
		})
	})
}

func TestSnapshotUpdateWaitsForTheFirstPaint(t *testing.T) {
	runFake(t, session.Plan{}, func(f *fakeChild) { f.sleepFor(2*time.Second, func() { printDone(f) }) }, func(s *fakeSession) {
		_, elapsed := mustCall(s, protocol.ExpectSnapshot, protocol.SnapshotArgs{Name: "a", Update: true})
		s.checkDuration(elapsed, 2*time.Second)
	})
	runFake(t, session.Plan{}, func(*fakeChild) {}, func(s *fakeSession) {
		_, _, err := call(s, protocol.ExpectSnapshot, protocol.SnapshotArgs{Name: "a", Update: true})
		s.checkError(err, "--allow-blank")
		mustCall(s, protocol.ExpectSnapshot, protocol.SnapshotArgs{Name: "a", Update: true, AllowBlank: true})
	})
}

func TestAShortTimeoutDoesNotWeakenTheNextAssertion(t *testing.T) {
	runFake(t, session.Plan{}, onKey(func(f *fakeChild) { f.sleepFor(2*time.Second, func() { f.print("ERROR") }) }), func(s *fakeSession) {
		s.pressKeys("a")
		_, err := s.expectText("ready", func(args *protocol.ExpectTextArgs) { args.Timeout = new(int64(1000)) })
		s.checkError(err, "")
		_, err = s.expectText("ERROR", negate)
		s.checkError(err, "to be hidden")
	})
}

func TestAProgramThatReplacedTheShellIsAwaited(t *testing.T) {
	runFake(t, session.Plan{Shell: "sh"}, func(f *fakeChild) {
		makeShell(f, func() {
			f.print(commandStartMark)
			f.onInput = func(string) { f.setTimer(700*ms, func() { f.print("ERROR") }) }
		})
	}, func(s *fakeSession) {
		s.submitText("exec app")
		s.pressKeys("a")
		_, err := s.expectText("ERROR", negate)
		s.checkError(err, "to be hidden")
	})
}
