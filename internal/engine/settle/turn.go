package settle

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/shellinteg"
)

// A program that has just entered raw mode draws its first screen in several
// steps. The first three durations are idle time.
const (
	startupQuietTime       = 120 * time.Millisecond
	animatedStartupTimeout = 400 * time.Millisecond
	blankStartupTimeout    = time.Second
	busyStartupTimeout     = 4 * time.Second
	// linePromptQuietTime separates a question from a line that is still being printed.
	linePromptQuietTime = 250 * time.Millisecond
	// stopReportDelay lets the shell report a stopped job.
	stopReportDelay = 250 * time.Millisecond
)

// TurnDetector decides whether it is an interactive caller's turn: the command
// has finished, or the program waits for input and has drawn its response.
// A command that only computes or sleeps does not qualify.
type TurnDetector struct {
	// Starting means that the foreground program has received no input yet.
	Starting bool
	// ScreenBaseline, if set, is a screen that must change first. An event loop
	// that waits for a timer or a socket looks like one that waits for a key.
	ScreenBaseline emulator.Screen
	// WasReading reports whether the program was waiting for the terminal when last seen blocked.
	WasReading bool

	sawLineMode bool
	startup     startupWatcher
}

type startupWatcher struct {
	start time.Time
	diff.Watcher
	clock probe.IdleClock
}

// IsCallersTurn evaluates the condition. checkSettled is called only when its result is needed.
func (d *TurnDetector) IsCallersTurn(o *probe.Observation, shell *prompt.Tracker, inputTime time.Time, checkSettled func() Result) bool {
	lastActivity := probe.Latest(o.LastOutputTime(), inputTime)
	switch {
	case o.HasExited():
		return true
	case shell.IsLineUnstarted(): // includes a continuation prompt that has no mark
		d.Starting = true
		return o.Reached(probe.Latest(shell.LastEnter.Time, o.LastOutputTime()).Add(prompt.QuestionQuietTime)) && shell.IsShellIdle(o)
	case shell.IsAtPrompt():
		return shell.IsPromptCurrent() && (shell.WasEnterSentSince(inputTime) || checkSettled().Evidence != "")
	case shell.Phase == shellinteg.Finished && !o.Reached(o.LastOutputTime().Add(prompt.QuestionQuietTime)):
		return false
	}
	o.Poll()
	job, drained := o.ObserveJob(probe.Foreground)
	line, state := o.Line(), o.Screen().State()
	if job.State != pty.Working {
		d.WasReading = job.State.IsAwaitingInput()
	}
	busy := !drained || job.State == pty.Working || state.FrameOpen
	switch {
	case job.State == pty.Stopped && o.Reached(lastActivity.Add(stopReportDelay)):
		return true
	case job.State == pty.Reading:
		return !busy && shell.Phase != shellinteg.Finished && checkSettled().Evidence != ""
	case d.ScreenBaseline != nil && !diff.Differ(d.ScreenBaseline, o.Screen(), false):
		return false
	case shell.Phase == shellinteg.Running && shell.HidesProgramState(o, job) && !shell.ShowsFullScreenProgram(o):
		return drained && prompt.ShowsQuestion(o) && o.Reached(lastActivity.Add(prompt.RelayQuestionQuietTime+shell.GetTransitTime()))
	case !line.Known && shell.Phase == shellinteg.Running && !state.Modes.AlternateScreen:
		return o.Reached(lastActivity.Add(prompt.QuestionQuietTime)) // silence is the only evidence
	case line.Canonical:
		d.Starting, d.sawLineMode, d.startup = true, true, startupWatcher{}
		// The state of a privileged program such as sudo is unreadable, but it turns echo off.
		showsQuestion := drained && state.Cursor.X > 0 && (job.State == pty.Listening || job.State == pty.Unknown || job.State <= pty.Unreadable && !line.Echo)
		return showsQuestion && o.Reached(lastActivity.Add(linePromptQuietTime))
	case d.Starting:
		result := checkSettled()
		return d.isScreenDrawn(o, shell, busy) || result.Exact && !result.HasTimer && locator.Text(o.Screen(), false) != ""
	case d.ScreenBaseline != nil && !d.isScreenDrawn(o, shell, busy): // an update is drawn in several steps too
		return false
	}
	return checkSettled().Evidence != ""
}

func (d *TurnDetector) isScreenDrawn(o *probe.Observation, shell *prompt.Tracker, busy bool) bool {
	w := &d.startup
	if w.start.IsZero() {
		if w.start = o.Now; !d.sawLineMode && !busy { // it may have been idle for a long time
			w.start = probe.Latest(shell.ProgramStartTime, o.LastOutputTime())
		}
	}
	w.Update(o.Screen(), o.LastOutputTime())
	w.clock.Update(o, busy, w.start, w.LastChange)
	if w.clock.Total >= blankStartupTimeout {
		return true
	}
	drawn := w.clock.SinceChange >= startupQuietTime || w.clock.Total >= animatedStartupTimeout && !busy || o.Reached(w.start.Add(busyStartupTimeout))
	return drawn && locator.Text(o.Screen(), false) != ""
}
