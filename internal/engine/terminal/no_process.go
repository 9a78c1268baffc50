package terminal

import (
	"time"

	"tuitest.example/tui-test/internal/sys/pty"
)

// NoProcess implements all of Child but Read and Status, for a child that is not
// a process. It discards input, and reports its state as unknown.
type NoProcess struct{}

//revive:disable:exported The methods implement Child.

func (NoProcess) Write(p []byte, _ time.Time) (int, error) { return len(p), nil }
func (NoProcess) Resize(int, int) error                    { return nil }
func (NoProcess) Signal(string) error                      { return nil }
func (NoProcess) Close() error                             { return nil }
func (NoProcess) PID() int                                 { return 0 }
func (NoProcess) Line() pty.Line                           { return pty.Line{} }
func (NoProcess) Unread() bool                             { return false }
func (NoProcess) Drained(int64) bool                       { return true }
func (NoProcess) Child() pty.Job                           { return pty.Job{} }
func (NoProcess) Foreground() pty.Job                      { return pty.Job{} }
func (NoProcess) ChildInFront() bool                       { return true }
func (NoProcess) Descendants() []pty.Process               { return nil }
func (NoProcess) Sample() pty.TreeSample                   { return pty.TreeSample{} }
