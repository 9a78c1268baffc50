// Package probe defines the input of the engine's state machines: the current
// time, and a read-only view of the terminal and its child. A state machine
// returns a decision, and records in the Observation when to evaluate it again.
package probe

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/pty"
)

// Scope selects the processes that a query reads.
type Scope uint8

// The scopes.
const (
	Foreground Scope = iota // the job that receives the terminal's input
	ChildOnly               // the session's own child, which costs less to read
)

const (
	// Horizon is how long after an input a timer or a reply counts as part of the reaction to it.
	Horizon = time.Second
	// HorizonTimeout adds a margin, so that a timer of exactly Horizon is never a race.
	HorizonTimeout = Horizon + 100*time.Millisecond
)

// Source is a read-only view of a terminal and its child. Queries about
// processes cost system calls, so callers make them only when needed.
type Source interface {
	// Screen returns the live emulator. Callers must not feed or resize it.
	Screen() emulator.Emulator
	LastOutputTime() time.Time
	// OutputPosition returns the end of the transcript.
	OutputPosition() transcript.Position
	HasExited() bool
	Line() pty.Line
	HasUnreadInput() bool
	// IsOutputDrained reports whether the screen includes all output written so far.
	IsOutputDrained() bool
	Job(Scope) pty.Job
	// ObserveJob also reports whether no input or output is in transit.
	ObserveJob(Scope) (job pty.Job, drained bool)
	// ObserveTree does the same for the child and all its descendants.
	ObserveTree() (sample pty.TreeSample, drained bool)
	ChildPID() int
	// IsChildInFront reports whether the child is in the foreground job.
	IsChildInFront() bool
}

// No event announces a change in a process, so polling backs off between these intervals.
const (
	minPollInterval = 50 * time.Microsecond
	maxPollInterval = 50 * time.Millisecond
)

// Observation is one evaluation of a condition. New output always causes
// another; a condition that depends on anything else calls Reached or Poll.
type Observation struct {
	Source
	Now             time.Time
	DeadlineExpired bool // the wait's timeout has elapsed
	Deadline        time.Time
	Timeout         time.Duration
	// Blocker is set by a condition that holds, but lacks evidence at the deadline. It says what is pending.
	Blocker string

	next         time.Time
	polling      bool
	extended     bool
	pollInterval time.Duration
}

// Begin starts an evaluation at now, for a wait that ends at deadline.
func (o *Observation) Begin(now, deadline time.Time) {
	o.Now, o.DeadlineExpired, o.next, o.polling = now, !now.Before(deadline), time.Time{}, false
	o.Deadline, o.Blocker, o.extended = deadline, "", false
}

// ExtendDeadline lets the wait continue after this evaluation, though its deadline has expired.
func (o *Observation) ExtendDeadline() { o.extended = true }

// HasTimedOut reports whether the wait ends with this evaluation.
func (o *Observation) HasTimedOut() bool { return o.DeadlineExpired && !o.extended }

// Reached reports whether Now is at or after t. If not, it schedules an evaluation at t.
func (o *Observation) Reached(t time.Time) bool {
	if !o.Now.Before(t) {
		return true
	}
	if o.next.IsZero() || t.Before(o.next) {
		o.next = t
	}
	return false
}

// Poll schedules an evaluation after the current polling interval.
func (o *Observation) Poll() {
	if !o.polling {
		o.polling, o.pollInterval = true, min(max(o.pollInterval*3/2, minPollInterval), maxPollInterval)
		o.Reached(o.Now.Add(o.pollInterval))
	}
}

// NextTime returns the earliest scheduled evaluation, or the zero time.
func (o *Observation) NextTime() time.Time { return o.next }

// ResetBackoff returns to the shortest polling interval.
func (o *Observation) ResetBackoff() { o.pollInterval = 0 }

// Latest returns the latest of its arguments.
func Latest(first time.Time, others ...time.Time) time.Time {
	for _, t := range others {
		if t.After(first) {
			first = t
		}
	}
	return first
}
