package engine

import (
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

func TestInputIsWrittenWhenTheProgramCanTakeIt(t *testing.T) {
	pressKeys := func(names ...string) func(*fakeSession) { return func(s *fakeSession) { s.pressKeys(names...) } }
	submitText := func(text string) func(*fakeSession) { return func(s *fakeSession) { s.submitText(text) } }
	enablePaste := func(f *fakeChild) { f.print(ansi.SetModeBracketedPaste) }
	ignore := func(*fakeChild) {}
	runForever := func(f *fakeChild) { f.main.Running = true }
	for _, c := range []struct {
		name, shell string
		setUp       func(*fakeChild)
		send        func(*fakeSession)
		// The last write is expected this long after the one before it, or after the start.
		data string
		gap  time.Duration
	}{
		{"a shell is starting", "sh", func(f *fakeChild) { f.runFor(2*time.Second, func() { f.print(promptMarks) }) }, pressKeys("a"), "a", 2 * time.Second},
		{"a program is loading", "", func(f *fakeChild) { makeLineMode(f); f.runFor(3*time.Second, doNothing) }, pressKeys("a"), "a", 3 * time.Second},
		{"a new program never stops in raw mode", "", runForever, pressKeys("a"), "a", 2 * time.Second},
		{"a new program is quiescent", "", onKey(ignore, makeEventLoop), pressKeys("a"), "a", 0},
		{"a new program sleeps before it reads", "", func(f *fakeChild) { makeLineMode(f); f.sleepFor(500*ms, doNothing) }, pressKeys("a"), "a", 500 * ms},
		{"a program works between two line prompts", "", onKey(func(f *fakeChild) { f.sleepFor(5*ms, doNothing) }, makeLineMode),
			func(s *fakeSession) { s.pressKeys("Enter"); s.pressKeys("a") }, "a", 5 * ms},
		{"a program awaits a reply between two line prompts", "", onKey(func(f *fakeChild) {
			f.main.ReadsTerminal = false
			f.sendRequest(800*ms, func() { f.main.ReadsTerminal = true })
		}, makeLineMode), func(s *fakeSession) { s.pressKeys("Enter"); s.pressKeys("a") }, "a", 800 * ms},
		{"Ctrl+C does not wait for a sleeping program", "", onKey(func(f *fakeChild) { f.sleepFor(500*ms, doNothing) }, makeLineMode),
			func(s *fakeSession) { s.pressKeys("Enter"); s.pressKeys("Ctrl+C") }, "\x03", 0},
		{"Ctrl+C at a prompt", "sh", func(f *fakeChild) {
			f.print(promptMarks)
			f.onInput = func(string) { f.runFor(40*ms, doNothing) }
		}, pressKeys("a", "Ctrl+C"), "\x03", 40 * ms},
		{"Bash misses Ctrl+C", "bash", func(f *fakeChild) { f.print(promptMarks) }, func(s *fakeSession) {
			if s.pressKeys("Ctrl+C"); len(s.child.writes) != 2 {
				s.Errorf("got %d writes, expected 2", len(s.child.writes))
			}
		}, "\x03", 0},
		{"after Enter at a prompt", "sh", func(f *fakeChild) {
			makeShell(f, func() { f.after(70*ms, func() { f.print(commandStartMark) }) })
		}, pressKeys("Enter", "a"), "a", 70 * ms},
		{"a shell does not act on Enter", "sh", func(f *fakeChild) { makeShell(f, doNothing) }, pressKeys("Enter", "a"), "a", 250 * ms},
		{"a key is being handled", "", onKey(func(f *fakeChild) { f.runFor(30*ms, doNothing) }), pressKeys("a", "b"), "b", 30 * ms},
		{"a process outside the foreground job handles the previous call's key", "", onKey(func(f *fakeChild) {
			f.others = []pty.ProcessSample{{Process: pty.Process{PID: -2, Name: "git"}, StartTime: time.Now().Add(ms), Running: true}}
			f.after(30*ms, func() { f.others = nil })
		}), func(s *fakeSession) {
			s.pressKeys("a")
			synctest.Wait()
			s.pressKeys("b")
		}, "b", 30 * ms},
		{"the response to a key is in transit", "", onKey(func(f *fakeChild) {
			if len(f.writes) == 1 {
				f.outputBytes++
				f.after(30*ms, func() { f.output <- "a" })
			}
		}), pressKeys("a", "b"), "b", 30 * ms},
		{"a key is never finished", "", onKey(runForever), pressKeys("a", "b"), "b", time.Second},
		{"a key is never read", "", onKey(func(f *fakeChild) { f.unread = true }), func(s *fakeSession) {
			mustCall(s, protocol.Type, protocol.TypeArgs{Text: "abcd"})
		}, "bcd", 100 * ms},
		{"the reader is not the foreground job", "", onKey(ignore, func(f *fakeChild) { f.main.ReadsTerminal = false }), pressKeys("a", "b"), "b", 5 * ms},
		{"a main thread polls a reader thread", "", onKey(ignore, func(f *fakeChild) { f.pollInterval = 10 * ms }), pressKeys("a", "b"), "b", 11 * ms},
		{"after Escape", "", onKey(ignore), pressKeys("Escape", "a"), "a", 100 * ms},
		{"Enter for an event loop with bracketed paste", "", onKey(ignore, makeEventLoop, enablePaste), submitText("a"), "\r", 150 * ms},
		{"Enter for vim", "", onKey(ignore, makeEventLoop, enablePaste, func(f *fakeChild) { f.main.Name = "vim" }), submitText("a"), "\r", 0},
		{"Enter for a line editor", "", onKey(ignore, enablePaste), submitText("a"), "\r", 0},
		{"an explicit delay", "", onKey(ignore), func(s *fakeSession) {
			mustCall(s, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"Escape", "a"}, TypingOptions: protocol.TypingOptions{Delay: new(int64(20))}})
		}, "a", 20 * ms},
	} {
		t.Run(c.name, func(t *testing.T) {
			runFake(t, session.Plan{Shell: c.shell}, c.setUp, func(s *fakeSession) {
				start := fakeWrite{time: time.Now()}
				c.send(s)
				writes := append([]fakeWrite{start}, s.child.writes...)
				last, previous := writes[len(writes)-1], writes[len(writes)-2]
				if last.data != c.data {
					s.Errorf("the last write was %q, expected %q", last.data, c.data)
				}
				s.checkDuration(last.time.Sub(previous.time), c.gap)
			})
		})
	}
}

func TestSeveralLinesAreSubmittedAsOnePaste(t *testing.T) {
	runFake(t, session.Plan{}, onKey(func(*fakeChild) {}, func(f *fakeChild) { f.print(ansi.SetModeBracketedPaste) }), func(s *fakeSession) {
		s.submitText("a\nb")
		if first := s.child.writes[0].data; len(s.child.writes) != 2 || !strings.HasPrefix(first, ansi.BracketedPasteStart) {
			s.Errorf("got writes %v", s.child.writes)
		}
	})
}

func TestALineLongerThanTheKernelsLimit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such limit")
	}
	args := protocol.TypeArgs{Text: strings.Repeat("x", pty.MaxLine)}
	runFake(t, session.Plan{}, makeLineMode, func(s *fakeSession) {
		if mustCall(s, protocol.Type, args); !strings.HasSuffix(s.child.writes[0].data, "x\x04x") {
			s.Error("the line was not split with an end-of-file character")
		}
	})
	runFake(t, session.Plan{}, func(f *fakeChild) { makeLineMode(f); f.main.ReadsTerminal = false }, func(s *fakeSession) {
		args.Text = args.Text[:pty.MaxLine*2/3]
		mustCall(s, protocol.Type, args)
		for range 2 { // a refusal keeps the length of the buffered line
			_, _, err := call(s, protocol.Type, args)
			s.checkError(err, "nothing is reading it")
		}
	})
}

func TestAWriteFailsWithoutProgress(t *testing.T) {
	runFake(t, session.Plan{}, func(f *fakeChild) { f.full = true }, func(s *fakeSession) {
		_, elapsed, err := call(s, protocol.Write, protocol.WriteArgs{Data: "a"})
		s.checkError(err, "input is not being read")
		s.checkDuration(elapsed, 5*time.Second)
	})
}
