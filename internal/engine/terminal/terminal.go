// Package terminal is the engine's core: one child, the goroutine that reads its
// output, the emulator, the transcript, and WaitUntil. It has no timing rules
// about programs and no knowledge of operations.
//
// One mutex guards a Terminal and all state that is built on it. Methods are
// called with the mutex held unless they say otherwise. Only WaitUntil, Write
// and Unlocked release it, so a result and the screen shown with it are consistent.
package terminal

import (
	"sync"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/pty"
)

// readerExitTimeout bounds Close when the child is stuck in the kernel.
const readerExitTimeout = time.Second

// Terminal is one child on one emulated terminal.
type Terminal struct {
	Child      Child
	Emulator   emulator.Emulator
	Transcript transcript.Buffer
	StartTime  time.Time
	// FeedEmulator passes output to the emulator. It may be replaced before Start.
	FeedEmulator func([]byte)
	// ShortSleep sleeps for less than Go's timer resolution. It may be replaced before Start.
	ShortSleep func(time.Duration)

	// HasExternalTranscript means that Feed leaves the transcript to the listener.
	HasExternalTranscript bool
	// DiscardsReplies means that Feed answers no query.
	DiscardsReplies bool

	writer     *writer
	readerDone chan struct{}

	mu             sync.Mutex
	revision       uint64        // increases with each visible change
	changed        chan struct{} // closed at the next change; nil while nothing waits
	lastOutputTime time.Time
	outputSize     int64 // bytes read from the child
	frame          frameTimer
	exitStatus     *pty.Status // set after the child's last output
	fault          error       // from a panic in the emulator
	closed         bool
}

// New returns a Terminal that reads no output until Start.
func New(child Child, screen emulator.Emulator) *Terminal {
	now := time.Now()
	return &Terminal{
		Child: child, Emulator: screen, StartTime: now, FeedEmulator: screen.Feed, ShortSleep: time.Sleep,
		writer: newWriter(child), readerDone: make(chan struct{}), lastOutputTime: now,
	}
}

// Mutex returns the mutex, for code that must lock it from another goroutine.
func (t *Terminal) Mutex() *sync.Mutex { return &t.mu }

// Locked runs fn with the mutex, for callers that do not hold it.
func (t *Terminal) Locked(fn func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	fn()
}

// Unlocked runs a slow fn without the mutex.
func (t *Terminal) Unlocked(fn func()) {
	t.mu.Unlock()
	defer t.mu.Lock()
	fn()
}

// Revision increases with each change that a reader could see.
func (t *Terminal) Revision() uint64 { return t.revision }

// Notify starts a new revision and wakes every wait.
func (t *Terminal) Notify() {
	t.revision++
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}

// Changed returns a channel that is closed at the next revision.
func (t *Terminal) Changed() <-chan struct{} {
	if t.changed == nil {
		t.changed = make(chan struct{})
	}
	return t.changed
}

// ReaderDone returns a channel that is closed when no more output can arrive. It needs no mutex.
func (t *Terminal) ReaderDone() <-chan struct{} { return t.readerDone }

// ExitStatus returns nil until the child has exited and its output has been read.
func (t *Terminal) ExitStatus() *pty.Status { return t.exitStatus }

// ExitCode returns the code of ExitStatus, or nil.
func (t *Terminal) ExitCode() *int {
	if t.exitStatus == nil {
		return nil
	}
	return new(t.exitStatus.Code)
}

// Fault returns the error of an emulator that has panicked, or nil.
func (t *Terminal) Fault() error { return t.fault }

// IsClosed reports whether MarkClosed has been called.
func (t *Terminal) IsClosed() bool { return t.closed }

// IsRunning reports whether the child is running on a usable emulator. It takes the mutex.
func (t *Terminal) IsRunning() (running bool) {
	t.Locked(func() { running = t.exitStatus == nil && t.fault == nil })
	return running
}

// ResizeEmulator resizes the screen but not the child. Reflow counts as output.
func (t *Terminal) ResizeEmulator(cols, rows int) {
	t.Emulator.Resize(cols, rows)
	t.lastOutputTime = time.Now()
	t.Notify()
}

// MarkClosed ends every wait with ErrClosed.
func (t *Terminal) MarkClosed() {
	t.closed = true
	t.Notify()
}

// CloseChild terminates the child's process tree and waits for the reader. The caller must not hold the mutex.
func (t *Terminal) CloseChild() error {
	err := t.Child.Close()
	select {
	case <-t.readerDone:
	case <-time.After(readerExitTimeout):
	}
	return err
}

// Release frees the emulator and the frame timer, which would keep the Terminal in memory.
func (t *Terminal) Release() {
	if t.frame.timer != nil {
		t.frame.timer.Stop()
	}
	t.Emulator.Close()
}
