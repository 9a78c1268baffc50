package pacing

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
)

// BeforeSecret opens when the kernel would not echo input that nothing is reading,
// or after timeout. A program that has yet to turn echo off would display a
// secret, and discard it if it then flushes its input as getpass does.
func BeforeSecret(timeout time.Duration) *Gate {
	return newGate(func(o *probe.Observation, start time.Time) bool {
		if line := o.Line(); !line.Canonical || !line.Echo {
			return true
		}
		o.Poll()
		state := o.Job(probe.Foreground).State
		return state.IsAwaitingInput() || state == pty.Unknown || o.Reached(start.Add(timeout))
	})
}
