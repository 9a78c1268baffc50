package pty

import "time"

// A console has no foreground job, and exposes its modes only to attached programs, so most state
// is reported as unknown.

// MaxLine is never reached, as no line is known to be canonical.
const MaxLine = 1<<31 - 1

// Line is unknown.
func (p *PTY) Line() Line { return Line{} }

// Child names the child, whose state is unknown.
func (p *PTY) Child() Job { return Job{Process: Process{PID: p.pid}} }

// Foreground is the same as Child.
func (p *PTY) Foreground() Job { return p.Child() }

// ChildInFront is true: a console has no jobs.
func (p *PTY) ChildInFront() bool { return true }

// Argv returns nil: a process's arguments are unknown.
func Argv(int) []string { return nil }

// ShortSleep uses Go's timers, which have the best resolution that Windows allows.
func ShortSleep(d time.Duration) { time.Sleep(d) }
