package probe

import "time"

// idleSampleInterval is how often a program is sampled while its idle time is measured.
const idleSampleInterval = 5 * time.Millisecond

// IdleClock measures the time that a program was observed idle. Time spent
// running or waiting for a processor is no evidence that it has finished.
type IdleClock struct {
	Total       time.Duration
	SinceChange time.Duration // since the screen last changed

	lastSample, lastChange time.Time
	wasBusy                bool
}

// Update adds one sample. A program that is idle at the first counts as idle since start.
func (c *IdleClock) Update(o *Observation, busy bool, start, lastChange time.Time) {
	from := start
	if !c.lastSample.IsZero() {
		from = Latest(c.lastSample, o.Now.Add(-3*idleSampleInterval)) // this process may have been descheduled too
	}
	if !lastChange.Equal(c.lastChange) {
		c.lastChange, c.SinceChange = lastChange, 0
	}
	if !busy && !c.wasBusy {
		c.Total += o.Now.Sub(from)
		c.SinceChange += o.Now.Sub(Latest(from, lastChange))
	}
	c.lastSample, c.wasBusy = o.Now, busy
	o.Reached(o.Now.Add(idleSampleInterval))
}
