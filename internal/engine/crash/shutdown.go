package crash

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
)

const (
	// shutdownQuietTime is the idle time after which a program is assumed not to be exiting.
	shutdownQuietTime = 250 * time.Millisecond
	// shutdownTimeout bounds the wait, from the last input.
	shutdownTimeout = 2 * time.Second
)

// ShutdownWatcher follows a full-screen program that is restoring the terminal
// and may still report a crash. Textual turns bracketed paste off, joins its
// input thread, leaves the alternate screen, and then formats a traceback.
type ShutdownWatcher struct {
	clock probe.IdleClock
}

// IsShuttingDown must be called at every observation while the program runs.
// modesAtInput are the terminal's modes at inputTime.
func (w *ShutdownWatcher) IsShuttingDown(o *probe.Observation, modesAtInput emulator.Modes, inputTime time.Time) bool {
	modes := o.Screen().State().Modes
	if hasBegun := modesAtInput.AlternateScreen && (!modes.AlternateScreen || modesAtInput.BracketedPaste && !modes.BracketedPaste); !hasBegun {
		return false
	}
	o.Poll()
	job, drained := o.ObserveJob(probe.Foreground)
	w.clock.Update(o, !drained || job.State == pty.Working, inputTime, o.LastOutputTime())
	isIdle := drained && (job.State == pty.Reading || job.State.IsAwaitingInput() && !modes.AlternateScreen) || w.clock.SinceChange >= shutdownQuietTime
	return !isIdle && !o.DeadlineExpired && !o.Reached(inputTime.Add(shutdownTimeout))
}
