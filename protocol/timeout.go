package protocol

import (
	"math"
	"time"
)

// TimeoutClass names one of a session's default timeouts.
type TimeoutClass string

// The timeout classes.
const (
	TimeoutText    TimeoutClass = "text"
	TimeoutIdle    TimeoutClass = "idle"
	TimeoutCommand TimeoutClass = "command"
	TimeoutExit    TimeoutClass = "exit"
	TimeoutReady   TimeoutClass = "ready"
)

// GetField returns a pointer to the field that holds the timeout of class.
func (t *Timeouts) GetField(class TimeoutClass) **int64 {
	switch class {
	case TimeoutIdle:
		return &t.Idle
	case TimeoutCommand:
		return &t.Command
	case TimeoutExit:
		return &t.Exit
	case TimeoutReady:
		return &t.Ready
	}
	return &t.Text
}

// TimeoutClasses lists the classes.
func TimeoutClasses() []TimeoutClass {
	return []TimeoutClass{TimeoutText, TimeoutIdle, TimeoutCommand, TimeoutExit, TimeoutReady}
}

// DefaultMillis is the class's timeout, in milliseconds, if no setting overrides it.
func (c TimeoutClass) DefaultMillis() int64 {
	if c == TimeoutText || c == TimeoutIdle {
		return 5000
	}
	return 30000
}

// Millis converts milliseconds. It clamps ms to about a century, to avoid overflow.
func Millis(ms int64) time.Duration {
	return time.Duration(min(ms, math.MaxInt64/int64(3*time.Millisecond))) * time.Millisecond
}

// Wait is the argument of every operation that waits.
type Wait struct {
	Timeout *int64 `json:"timeout" help:"milliseconds to wait; 0 checks once"`
}

// GetTimeout returns the call's own timeout, if it has one.
func (w Wait) GetTimeout() *int64 { return w.Timeout }

// ToMillis converts a duration to milliseconds, with microsecond precision.
func ToMillis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Hold is the argument of every assertion about a state that can change back.
type Hold struct {
	For *int64 `json:"for" max:"3600000" help:"milliseconds for which the assertion must then keep passing"`
}

// GetHoldDuration returns the duration in milliseconds, or nil.
func (h Hold) GetHoldDuration() *int64 { return h.For }
