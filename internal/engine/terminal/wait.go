package terminal

import (
	"context"
	"errors"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
)

// The reasons that a wait ends before its condition is met.
var (
	ErrTimedOut = errors.New("timed out")
	ErrExited   = errors.New("the child exited")
	ErrClosed   = errors.New("the terminal was closed")
)

// After unthrottledWakeups consecutive wake-ups, a wait sleeps between evaluations
// for throttleFactor times the cost of one, so that it barely slows a flood.
const (
	unthrottledWakeups = 32
	throttleFactor     = 40
	minThrottleDelay   = 2 * time.Millisecond
	maxThrottleDelay   = 250 * time.Millisecond
)

// Condition reports whether a wait is over. An error ends the wait too.
type Condition func(*probe.Observation) (bool, error)

// WaitUntil evaluates condition at least once, then after each change and at the
// times that it schedules. It returns with the mutex held since the last
// evaluation: nil, the condition's error, ctx.Err(), Fault(), or an error above.
func (t *Terminal) WaitUntil(ctx context.Context, timeout time.Duration, condition Condition) error {
	deadline := time.Now().Add(timeout)
	o := probe.Observation{Source: t, Timeout: timeout}
	for wakeupCount := 0; ; {
		if t.closed {
			return ErrClosed
		}
		if t.fault != nil {
			return t.fault
		}
		revision := t.revision
		o.Begin(time.Now(), deadline)
		switch met, err := condition(&o); {
		case met || err != nil:
			return err
		case t.exitStatus != nil && o.NextTime().IsZero() && revision == t.revision:
			return ErrExited
		case o.HasTimedOut():
			return ErrTimedOut
		case ctx.Err() != nil:
			return ctx.Err()
		}
		evaluated := time.Now()
		o.Reached(deadline)
		if wakeupCount > unthrottledWakeups {
			delay := min(max(throttleFactor*evaluated.Sub(o.Now), minThrottleDelay), maxThrottleDelay, max(deadline.Sub(evaluated), minThrottleDelay))
			t.Unlocked(func() { time.Sleep(delay) })
			evaluated = time.Now()
		}
		if revision == t.revision {
			deadline = deadline.Add(t.sleepUntilChange(ctx, o.NextTime()))
		}
		switch {
		case time.Since(evaluated) > minThrottleDelay:
			wakeupCount = 0
		case revision != t.revision:
			wakeupCount++
		}
		if revision != t.revision {
			o.ResetBackoff() // a process that has just printed is likely to block next
		}
	}
}

// suspensionThreshold is how late a timer must fire to show that this process
// was suspended. Sleeps are cut to this length, so that no suspension hides in one.
const suspensionThreshold = 250 * time.Millisecond

// sleepUntilChange returns how long this process was suspended, as by SIGSTOP.
// That time must not count against a timeout, because no output was read in it.
func (t *Terminal) sleepUntilChange(ctx context.Context, deadline time.Time) (suspended time.Duration) {
	changed := t.Changed()
	t.Unlocked(func() {
		for woken := false; !woken && suspended == 0; {
			start := time.Now()
			duration := min(deadline.Sub(start), suspensionThreshold)
			if woken = duration < suspensionThreshold; duration < time.Millisecond/2 {
				t.ShortSleep(duration)
			} else {
				select {
				case <-changed:
					woken = true
				case <-ctx.Done():
					woken = true
				case <-time.After(duration):
				}
			}
			if elapsed := time.Since(start); elapsed > duration+suspensionThreshold && duration >= 0 {
				suspended = elapsed
			}
		}
	})
	return suspended
}
