package terminal

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/pty"
)

// Child is a program on a pseudo-terminal. *pty.PTY implements it and documents
// the methods; tests and cassettes supply others.
type Child interface {
	Read(p []byte) (int, error)
	Write(p []byte, deadline time.Time) (int, error)
	Resize(cols, rows int) error
	Signal(name string) error
	Close() error

	PID() int
	Status() pty.Status
	Line() pty.Line
	Unread() bool
	Drained(consumed int64) bool
	Child() pty.Job
	Foreground() pty.Job
	ChildInFront() bool
	Sample() pty.TreeSample
	Descendants() []pty.Process
}

// Screen implements probe.Source.
func (t *Terminal) Screen() emulator.Emulator { return t.Emulator }

// LastOutputTime implements probe.Source.
func (t *Terminal) LastOutputTime() time.Time { return t.lastOutputTime }

// OutputPosition implements probe.Source.
func (t *Terminal) OutputPosition() transcript.Position {
	if t.HasExternalTranscript {
		return transcript.Position{Offset: t.Transcript.End()}
	}
	state := t.Emulator.State()
	return transcript.Position{Offset: t.Transcript.End(), Start: transcript.Start{Column: state.Cursor.X, Alternate: state.Modes.AlternateScreen}}
}

// HasExited implements probe.Source.
func (t *Terminal) HasExited() bool { return t.exitStatus != nil }

// Line implements probe.Source.
func (t *Terminal) Line() pty.Line { return t.Child.Line() }

// HasUnreadInput implements probe.Source.
func (t *Terminal) HasUnreadInput() bool { return t.Child.Unread() }

// Job implements probe.Source.
func (t *Terminal) Job(scope probe.Scope) pty.Job {
	if scope == probe.ChildOnly {
		return t.Child.Child()
	}
	return t.Child.Foreground()
}

// ObserveJob implements probe.Source.
func (t *Terminal) ObserveJob(scope probe.Scope) (job pty.Job, drained bool) {
	drained = t.observe(func() { job = t.Job(scope) })
	return job, drained
}

// ObserveTree implements probe.Source.
func (t *Terminal) ObserveTree() (sample pty.TreeSample, drained bool) {
	drained = t.observe(func() { sample = t.Child.Sample() })
	return sample, drained
}

// observe reads in an order that matters: a process that is blocked after its
// input was consumed has written all of its response.
func (t *Terminal) observe(readProcesses func()) (drained bool) {
	inputConsumed := t.writer.isIdle() && !t.Child.Unread()
	readProcesses()
	return inputConsumed && t.IsOutputDrained()
}

// ChildPID implements probe.Source.
func (t *Terminal) ChildPID() int { return t.Child.PID() }

// IsOutputDrained reports whether the emulator has received all output written so far.
func (t *Terminal) IsOutputDrained() bool { return t.Child.Drained(t.outputSize) }

// IsChildInFront implements probe.Source.
func (t *Terminal) IsChildInFront() bool { return t.Child.ChildInFront() }
