// Package load measures how much processor capacity this process could still use.
package load

import "time"

// sample holds cumulative processor times.
type sample struct {
	time time.Time
	idle time.Duration // summed over the processors that this process may run on
	// quota is a container's limit in processors, or 0, and quotaUsage is the time charged to it.
	quota      float64
	quotaUsage time.Duration
}

// Monitor compares consecutive samples. Its zero value is ready to use.
type Monitor struct{ previous sample }

// MeasureIdleProcessors returns the average number of idle processors since the
// previous call. It returns 0 on the first call, when memory is low, and on
// systems that do not report idle time.
func (m *Monitor) MeasureIdleProcessors() float64 {
	previous := m.previous
	m.previous = readSample()
	idleCount := countIdleProcessors(previous, m.previous)
	if idleCount > 0 && isMemoryLow() {
		return 0
	}
	return idleCount
}

func countIdleProcessors(previous, current sample) float64 {
	elapsed := current.time.Sub(previous.time).Seconds()
	if previous.time.IsZero() || elapsed <= 0 {
		return 0
	}
	idleCount := (current.idle - previous.idle).Seconds() / elapsed
	if current.quota > 0 {
		idleCount = min(idleCount, current.quota-(current.quotaUsage-previous.quotaUsage).Seconds()/elapsed)
	}
	return max(idleCount, 0)
}
