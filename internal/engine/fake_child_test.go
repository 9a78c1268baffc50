package engine

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

const ms = time.Millisecond

// fakeChild is a scripted program for tests on synctest's clock. It starts as one
// process that is blocked reading a terminal in raw mode.
type fakeChild struct {
	terminal.NoProcess
	output chan string // an empty string is the exit

	mu           sync.Mutex
	main         pty.ProcessSample
	others       []pty.ProcessSample
	line         pty.Line
	unread       bool
	pollInterval time.Duration
	full         bool // the terminal's input buffer
	outputBytes  int64
	status       pty.Status
	writes       []fakeWrite
	// onInput runs with mu held. It must not sleep; see after.
	onInput func(data string)
}

type fakeWrite struct {
	data string
	time time.Time
}

func (f *fakeChild) Read(p []byte) (int, error) {
	switch text, open := <-f.output; {
	case !open:
		return 0, io.EOF
	case text == "":
		return 0, pty.ErrExited
	default:
		return copy(p, text), nil
	}
}

func (f *fakeChild) Write(p []byte, deadline time.Time) (int, error) {
	if readLocked(f, func() bool { return f.full }) {
		time.Sleep(time.Until(deadline))
		return 0, os.ErrDeadlineExceeded
	}
	f.update(func() {
		f.writes = append(f.writes, fakeWrite{string(p), time.Now()})
		if f.line.Echo {
			f.print(strings.ReplaceAll(string(p), "\r", "\r\n"))
		}
		if f.main.CPUTime += 50 * time.Microsecond; f.onInput != nil {
			f.onInput(string(p))
		}
	})
	return len(p), nil
}

func (f *fakeChild) Close() error {
	f.update(func() {
		close(f.output)
		f.outputBytes = -1
	})
	return nil
}

func readLocked[T any](f *fakeChild, read func() T) T {
	f.mu.Lock()
	defer f.mu.Unlock()
	return read()
}

func (f *fakeChild) PID() int           { return -1 }
func (f *fakeChild) Status() pty.Status { return readLocked(f, func() pty.Status { return f.status }) }
func (f *fakeChild) Line() pty.Line     { return readLocked(f, func() pty.Line { return f.line }) }
func (f *fakeChild) Unread() bool       { return readLocked(f, func() bool { return f.unread }) }
func (f *fakeChild) Child() pty.Job     { return f.Foreground() }

func (f *fakeChild) Drained(consumed int64) bool {
	return readLocked(f, func() bool { return consumed == f.outputBytes })
}

func (f *fakeChild) Sample() pty.TreeSample {
	return readLocked(f, func() pty.TreeSample {
		return pty.TreeSample{Processes: append([]pty.ProcessSample{f.main}, f.others...)}
	})
}

func (f *fakeChild) Foreground() pty.Job {
	p := f.Sample().Processes[0]
	job := pty.Job{Process: p.Process, State: pty.Asleep, PollInterval: f.pollInterval}
	switch {
	case p.Running:
		job.State = pty.Working
	case p.Opaque:
		job.State = pty.Unreadable
	case p.ReadsTerminal && (p.WaitsForOther || len(p.Timers) > 0):
		job.State = pty.Listening
	case p.ReadsTerminal:
		job.State = pty.Reading
	}
	return job
}

func (f *fakeChild) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.outputBytes >= 0 {
		change()
	}
}

// The methods below are called with mu held: from a set-up function, onInput or after.

func (f *fakeChild) after(delay time.Duration, change func()) {
	time.AfterFunc(delay, func() { f.update(change) })
}

func (f *fakeChild) print(text string) {
	f.outputBytes += int64(len(text))
	f.output <- text
}

func (f *fakeChild) exit(status pty.Status) {
	f.status = status
	f.output <- ""
}

// runFor keeps the main process runnable, and then calls done.
func (f *fakeChild) runFor(duration time.Duration, done func()) {
	f.main.Running = true
	f.after(duration, func() {
		f.main.Running = false
		f.main.CPUTime += duration
		done()
	})
}

// setTimer gives the main process one visible timer, which calls done.
func (f *fakeChild) setTimer(timeout time.Duration, done func()) {
	f.main.Timers = []time.Duration{timeout}
	f.after(timeout, func() {
		f.main.Timers = nil
		done()
	})
}

// sleepFor is setTimer for a program that does not read meanwhile.
func (f *fakeChild) sleepFor(duration time.Duration, done func()) {
	f.main.ReadsTerminal = false
	f.setTimer(duration, func() {
		f.main.ReadsTerminal = true
		done()
	})
}

// startProcess adds a descendant that sleeps, and calls done when it exits.
func (f *fakeChild) startProcess(duration time.Duration, done func()) {
	f.others = []pty.ProcessSample{{Process: pty.Process{PID: -2, Name: "sleep"}, StartTime: time.Now(), Timers: []time.Duration{duration}}}
	f.after(duration, func() {
		f.others = nil
		done()
	})
}

// sendRequest writes to a socket, and calls done with the reply.
func (f *fakeChild) sendRequest(latency time.Duration, done func()) {
	f.main.Sockets = []pty.Socket{{ID: 1, HasCounters: true, SentSegments: 1, SentLast: 1}}
	f.after(latency, func() {
		f.main.Sockets = []pty.Socket{{ID: 1, HasCounters: true, SentSegments: 1, ReceivedSegments: 1, SentLast: -1}}
		done()
	})
}

// animate prints a new frame at every interval.
func (f *fakeChild) animate(interval time.Duration) {
	f.print("\r" + strconv.FormatInt(f.outputBytes, 10))
	f.after(interval, func() { f.animate(interval) })
}

// Kinds of program.
func makeEventLoop(f *fakeChild) { f.main.WaitsForOther = true }
func makePeriodic(f *fakeChild)  { f.main.Timers = []time.Duration{16 * ms} }
func makeOpaque(f *fakeChild)    { f.main.Opaque, f.main.ReadsTerminal = true, false }
func makeLineMode(f *fakeChild)  { f.line = pty.Line{Known: true, Canonical: true, Echo: true, EOF: 4} }

const (
	promptMarks      = "\x1b]133;A\a> \x1b]133;B\a"
	commandStartMark = "\r\n\x1b]133;C\a"
)

// finishCommand prints a command's end and the next prompt.
func (f *fakeChild) finishCommand(code int) {
	f.print(fmt.Sprintf("\x1b]133;D;%d\a%s", code, promptMarks))
}

// makeShell echoes typed text, and calls run for each Enter.
func makeShell(f *fakeChild, run func()) {
	f.print(promptMarks)
	f.onInput = func(data string) {
		if data == "\r" {
			run()
		} else {
			f.print(data)
		}
	}
}

// fakeSession is a session whose child is a fakeChild.
type fakeSession struct {
	*testing.T
	child    *fakeChild
	terminal *client.Terminal
}

// runFake runs test on a fake clock. setUp scripts the child before it starts.
func runFake(t *testing.T, plan session.Plan, setUp func(*fakeChild), test func(*fakeSession)) {
	t.Helper()
	directory := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		child := &fakeChild{output: make(chan string, 1024), line: pty.Line{Known: true}}
		child.main = pty.ProcessSample{Process: pty.Process{PID: -1, Name: "app"}, StartTime: time.Now(), ReadsTerminal: true}
		child.update(func() { setUp(child) })
		plan.Argv, plan.Cols, plan.Rows, plan.Backend, plan.NoWaitReady = []string{"app"}, 40, 5, "native", true
		plan.Profile.Recording.Mode = "disabled"
		plan.NewChild = func(*session.Session) terminal.Child { return child }
		m := NewManager(Options{Home: paths.At(directory), Sequential: plan.Strict})
		defer m.Close()
		request := &protocol.Request{Op: protocol.Run.Spec, Session: "s", Args: &protocol.RunArgs{}, Caller: protocol.Caller{Dir: directory}}
		if _, err := m.openSession(&session.Call{Request: request, Context: t.Context()}, plan); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		test(&fakeSession{t, child, &client.Terminal{Transport: m, Session: "s", Dir: directory}})
	})
}

// call returns the result of an operation, and the fake time that it took.
func call[A, R any](s *fakeSession, op protocol.Op[A, R], args A) (R, time.Duration, error) {
	start := time.Now()
	result, err := client.Call(s.Context(), s.terminal, op, args)
	return result, time.Since(start), err
}

func mustCall[A, R any](s *fakeSession, op protocol.Op[A, R], args A) (R, time.Duration) {
	s.Helper()
	result, elapsed, err := call(s, op, args)
	if err != nil {
		s.Fatal(err)
	}
	return result, elapsed
}

func (s *fakeSession) pressKeys(names ...string) {
	s.Helper()
	mustCall(s, protocol.KeyPress, protocol.KeyArgs{Keys: names})
}

func (s *fakeSession) submitText(text string) {
	s.Helper()
	mustCall(s, protocol.Submit, protocol.TypeArgs{Text: text})
}

func (s *fakeSession) expectText(text string, change func(*protocol.ExpectTextArgs)) (time.Duration, error) {
	args := protocol.ExpectTextArgs{Query: protocol.Query{Text: text}}
	if change != nil {
		change(&args)
	}
	_, elapsed, err := call(s, protocol.ExpectText, args)
	return elapsed, err
}

func negate(args *protocol.ExpectTextArgs) { args.Not = true }

// checkDuration allows for the interval at which processes are polled.
func (s *fakeSession) checkDuration(actual, expected time.Duration) {
	s.Helper()
	if margin := min(expected/2, 50*ms) + 2*ms; actual < expected || actual > expected+margin {
		s.Errorf("took %v, expected %v to %v", actual, expected, expected+margin)
	}
}

// checkError requires an error that contains text, or none if text is empty.
func (s *fakeSession) checkError(err error, text string) {
	s.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		s.Errorf("got error %v, expected %q", err, text)
	}
}
