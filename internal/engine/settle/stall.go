package settle

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
)

// IsStalled reports whether only new input can change the screen: the horizon has
// passed, and one process waits for the terminal and nothing else. start is when the wait began.
func (d *Detector) IsStalled(o *probe.Observation, shell *prompt.Tracker, start time.Time) bool {
	if o.HasExited() || !o.Reached(probe.Latest(start, d.Input.Time, o.LastOutputTime()).Add(probe.Horizon)) {
		return false
	}
	sample, drained := o.ObserveTree()
	if !drained || sample.IsRunning() || len(sample.Processes) != 1 {
		return false
	}
	p := &sample.Processes[0]
	// The timer of alarm(2) is invisible. An interactive shell always catches its signal.
	return p.ReadsTerminal && !p.Opaque && !p.WaitsForOther && len(p.Timers) == 0 && (!p.CatchesAlarm || shell.IsPromptCurrent())
}
