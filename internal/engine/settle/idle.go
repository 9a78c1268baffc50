package settle

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/locator"
)

// IdleTime is how long the screen must be unchanged to count as idle.
const IdleTime = 250 * time.Millisecond

// IdleDetector decides whether the screen has been unchanged for a duration.
type IdleDetector struct {
	diff.Watcher
	duration time.Duration
	start    time.Time
}

// NewIdleDetector counts from the last output, since it cannot know what that output changed.
func NewIdleDetector(source probe.Source, mask *locator.View, duration time.Duration) *IdleDetector {
	return &IdleDetector{diff.Watcher{Mask: mask}, duration, source.LastOutputTime()}
}

// NewTextIdleDetector counts from start, and ignores changes of style.
func NewTextIdleDetector(start time.Time, duration time.Duration) *IdleDetector {
	return &IdleDetector{diff.Watcher{TextOnly: true}, duration, start}
}

// IsUnchanged reports whether the duration has elapsed since the last change and inputTime.
func (d *IdleDetector) IsUnchanged(o *probe.Observation, inputTime time.Time) bool {
	d.Update(o.Screen(), o.LastOutputTime())
	return d.ScopeError == nil && o.Reached(probe.Latest(d.start, d.LastChange, inputTime).Add(d.duration))
}
