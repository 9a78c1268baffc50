// Package settle decides whether a program has finished with the last input. It
// is a deterministic state machine, and does no I/O.
//
// A quiescent program has settled when the kernel shows no pending work in its
// process tree, which is exact. A periodic program's own timer hides its other
// timers, and an opaque program shows nothing, so those settle by the screen.
package settle

import (
	"fmt"
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

const (
	// DefaultWindow is how long an absence check observes a periodic or opaque program.
	DefaultWindow = 500 * time.Millisecond
	// reactionTimeout is how long such a program may take to change the screen, or to stop changing it.
	reactionTimeout = 250 * time.Millisecond
	// BusyTimeout is how long a bounded wait lasts for a program that keeps running.
	BusyTimeout = 2 * time.Second
	// maxSampleInterval keeps the cost of an observation window low.
	maxSampleInterval = 100 * time.Millisecond
)

// Input is the latest input that the program has to react to.
type Input struct {
	Time              time.Time // of its last write
	ScreenBeforeCall  emulator.Screen
	ScreenBeforeWrite emulator.Screen // before the last write
	OutputStart       transcript.Position
	WriteCount        int
	WasTreeRunning    bool // before the call
	// ToBlockingReader means that the program was blocked reading, so it will be again when it has finished.
	ToBlockingReader bool
}

// Requirement says how much evidence a caller needs.
type Requirement struct {
	// OnlyDrawing asks only that the program has stopped drawing. Timers and sockets are not awaited.
	OnlyDrawing bool
	// Bounded gives up on a running program after BusyTimeout, and never looks beyond the horizon.
	Bounded bool
	// AwaitCommand awaits timers up to the deadline while a line-mode command runs, or nothing is drawn yet.
	AwaitCommand bool
	// Window is the least time after the input for which a periodic or opaque program is observed.
	Window time.Duration
	// TimerWindow is how long after the input a periodic program is observed for each of its visible timers to expire once.
	TimerWindow time.Duration
	// MinFloodBytes is the least output since the input that makes a running program a flood, which is awaited only briefly.
	MinFloodBytes int64
	// RefreshIdle samples a settled program again, in case its timers have since expired.
	RefreshIdle bool
}

// Result is the outcome of one check.
type Result struct {
	Evidence protocol.Evidence // "" until the program has settled
	Pending  string            // describes what is awaited, until then
	Running  bool              // that is a runnable process
	Waiting  bool              // that is a timer or a socket
	// WasWaiting means that a running program awaited a timer or a socket within BusyTimeout, and so may again.
	WasWaiting bool
	// Exact means that the kernel showed no pending work.
	Exact bool
	// HasTimer means that an exactly settled program has a timer beyond the horizon.
	HasTimer bool
}

// IsIdle reports whether nothing in the process tree can happen without more input.
func (r Result) IsIdle() bool { return r.Exact && !r.HasTimer }

// Detector holds the evidence about the last input.
type Detector struct {
	Input Input
	// HasBlockedOnTerminal means that some process has been seen waiting for input, so the program does not spin.
	HasBlockedOnTerminal bool

	processes   map[int]*processRecord
	hasBaseline bool
	progress
}

// progress is what has been observed since the last write.
type progress struct {
	reaction diff.Watcher
	// echoEnd is the offset up to which output is the kernel's echo, not a reaction.
	echoEnd int64
	// The values of getElapsed at the last screen change, and when pending work was last seen.
	elapsedAtChange, elapsedAtWork time.Duration

	// busyTime does not count towards the horizon or the window, so that both hold on a loaded machine.
	busyTime       time.Duration
	lastSampleTime time.Time
	wasRunning     bool
	wasWaiting     bool
	lastWaitTime   time.Time // when a timer or a socket was last awaited
	// elapsedAtTimers is when the timers are due that were visible once the screen had settled.
	elapsedAtTimers time.Duration

	settled        Result // the first result that had evidence
	observedWindow time.Duration
}

// BeginInput makes the current screen and process states the baseline of a new input.
func (d *Detector) BeginInput(source probe.Source, shell *prompt.Tracker, now time.Time) {
	screen := source.Screen().Snapshot()
	isFirst := d.processes == nil
	d.Input = Input{Time: now, ScreenBeforeCall: screen, ScreenBeforeWrite: screen, OutputStart: source.OutputPosition()}
	d.progress = progress{reaction: diff.Watcher{Current: screen}}
	if isFirst || shell.IsAtPrompt() { // most commands need no sample, and start times identify their processes
		d.processes, d.hasBaseline = map[int]*processRecord{}, false
		return
	}
	sample, _ := source.ObserveTree()
	d.recordBaseline(sample, now)
	d.Input.WasTreeRunning = sample.IsRunning()
}

// NoteWrite is called just before each write. echoSize is how many bytes the kernel will echo.
func (d *Detector) NoteWrite(source probe.Source, echoSize int, now time.Time) {
	in := &d.Input
	if screen := source.Screen(); screen.State().Feeds != in.ScreenBeforeWrite.State().Feeds {
		in.ScreenBeforeWrite = screen.Snapshot()
	}
	in.Time = now
	in.WriteCount++
	d.progress = progress{reaction: diff.Watcher{Current: in.ScreenBeforeWrite}, echoEnd: max(d.echoEnd, source.OutputPosition().Offset) + int64(echoSize)}
}

// NoteCommandStart keeps a command line's echo from counting as the command's reaction.
func (d *Detector) NoteCommandStart(source probe.Source) {
	d.reaction = diff.Watcher{Current: source.Screen().Snapshot()}
}

// Check reports whether the program has settled, as far as required.
func (d *Detector) Check(o *probe.Observation, shell *prompt.Tracker, required Requirement) Result {
	switch {
	case o.HasExited():
		return Result{Evidence: protocol.EvidenceExit, Exact: true}
	case d.settled.Evidence != "" && !required.AwaitCommand && (d.settled.Exact || d.observedWindow >= max(required.Window, required.TimerWindow)):
		if required.RefreshIdle && !d.settled.IsIdle() && d.evaluate(o, shell, required).IsIdle() {
			d.settled.Exact, d.settled.HasTimer = true, false
		}
		return d.settled
	}
	result := d.evaluate(o, shell, required)
	// A blocking reader's later timer may be within the deadline of a later call.
	isFinal := result.IsIdle() || !required.Bounded && (!d.Input.ToBlockingReader || !result.HasTimer)
	if result.Evidence != "" && !required.OnlyDrawing && isFinal {
		d.settled, d.observedWindow = result, max(d.observedWindow, required.Window)
	}
	return result
}

func (d *Detector) evaluate(o *probe.Observation, shell *prompt.Tracker, required Requirement) Result {
	in := &d.Input
	sample, drained := o.ObserveTree()
	promptAnswered := shell.IsPromptCurrent() && (shell.WasEnterSentSince(in.Time) || in.WriteCount == 0)
	limits := workLimits{horizon: probe.Horizon, onlyDrawing: required.OnlyDrawing, pastHorizon: required.OnlyDrawing || d.getElapsed(o) >= probe.HorizonTimeout}
	limits.timerWindow = required.TimerWindow
	// A shell in the foreground may be running a builtin, or have been replaced with exec.
	if shell.Shell != "" && (promptAnswered && !shell.Inner || shell.Phase == shellinteg.Running && !o.IsChildInFront()) {
		limits.ignoredPID = o.ChildPID()
	}
	if d.isHorizonExtended(o, shell, &sample, required) {
		limits.horizon, limits.pastHorizon = max(o.Deadline.Sub(in.Time), probe.Horizon), false
	}
	tree := d.classify(o, &sample, limits)
	d.addSample(o, tree.running != "")
	d.HasBlockedOnTerminal = d.HasBlockedOnTerminal || tree.readsTerminal
	d.updateReaction(o)
	// Work that the previous sample showed may have lasted until this one.
	if tree.usedCPU || tree.waiting != "" || d.wasWaiting {
		d.elapsedAtWork = d.getElapsed(o)
	}
	d.wasWaiting = tree.waiting != ""
	if !tree.hidden || tree.running != "" || tree.waiting != "" || !drained {
		o.Poll()
	}

	busyTimeout, busy := d.getBusyTimeout(o, required, promptAnswered), tree.running != ""
	switch unread := !drained && o.HasUnreadInput(); {
	case busy && (busyTimeout == 0 || !o.Reached(in.Time.Add(busyTimeout))):
		return Result{Pending: tree.running, Running: true, WasWaiting: o.Now.Sub(d.lastWaitTime) < BusyTimeout}
	case busy:
		return Result{Evidence: d.getScreenEvidence(o, true)}
	case tree.waiting != "":
		d.lastWaitTime = o.Now
		return Result{Pending: tree.waiting, Waiting: true}
	case unread && d.getElapsed(o) < probe.HorizonTimeout:
		return Result{Pending: "the input has not been read"}
	case (!drained && !unread || o.Screen().State().FrameOpen) && d.getElapsed(o) < BusyTimeout:
		o.Poll()
		return Result{Pending: "the program is drawing"}
	case promptAnswered:
		return Result{Evidence: protocol.EvidencePrompt, Exact: !tree.hidden, HasTimer: tree.hasTimer}
	case tree.hidden || !drained:
		return d.evaluateScreen(o, &tree, required)
	case o.Job(probe.Foreground).State == pty.Reading:
		return Result{Evidence: protocol.EvidenceReading, Exact: true, HasTimer: tree.hasTimer}
	}
	return Result{Evidence: protocol.EvidenceIdle, Exact: true, HasTimer: tree.hasTimer}
}

// isHorizonExtended reports whether the program is evidently still in the middle
// of its response, so that timers and sockets are awaited up to the deadline.
func (d *Detector) isHorizonExtended(o *probe.Observation, shell *prompt.Tracker, sample *pty.TreeSample, required Requirement) bool {
	if required.Bounded || required.OnlyDrawing || shell.IsAtPrompt() {
		return false
	}
	if required.AwaitCommand && locator.Text(o.Screen(), false) == "" {
		return true
	}
	return (d.Input.ToBlockingReader || required.AwaitCommand && shell.Phase == shellinteg.Running && o.Line().Canonical) &&
		!slices.ContainsFunc(sample.Processes, func(p pty.ProcessSample) bool { return p.ReadsTerminal })
}

// getBusyTimeout returns how long after the input a runnable process is awaited, or 0 for up to the deadline.
func (d *Detector) getBusyTimeout(o *probe.Observation, required Requirement, promptAnswered bool) time.Duration {
	isFlooding := !o.Line().Raw() && o.Now.Sub(d.reaction.LastChange) < reactionTimeout && !d.Input.ToBlockingReader &&
		o.OutputPosition().Offset-d.Input.OutputStart.Offset >= required.MinFloodBytes
	switch {
	case isFlooding && (required.Bounded || required.OnlyDrawing):
		return reactionTimeout
	case isFlooding, promptAnswered: // at a prompt it is a background job
		return probe.HorizonTimeout
	case required.Bounded || required.OnlyDrawing:
		return BusyTimeout
	}
	return 0
}

// evaluateScreen decides for a program whose pending work cannot be seen.
func (d *Detector) evaluateScreen(o *probe.Observation, tree *treeState, required Requirement) Result {
	reacted, elapsed, window := d.hasReacted(o), d.getElapsed(o), required.Window
	if window > 0 && (tree.mayAwaitReply || tree.opaque && !reacted && o.Line().Canonical) { // a line-mode program answers a line
		window = max(window, probe.HorizonTimeout)
	}
	quietAt, pending := max(d.elapsedAtChange, d.elapsedAtWork)+tree.quietTime, "the screen has just changed"
	settledAt := max(quietAt, reactionTimeout)
	if reacted {
		// An animation never becomes quiet, but the frame after the end of some work is awaited.
		animatedAt := max(reactionTimeout, elapsed+maxQuietTime-o.Now.Sub(d.reaction.FirstChange), min(d.elapsedAtWork+tree.quietTime, probe.HorizonTimeout))
		settledAt = min(quietAt, animatedAt)
	} else {
		settledAt, pending = min(settledAt, probe.HorizonTimeout), "the screen has not changed yet"
	}
	if required.TimerWindow > 0 && elapsed >= settledAt && d.elapsedAtTimers == 0 {
		d.elapsedAtTimers = elapsed + tree.lastTimerDelay
	}
	if window = max(window, min(d.elapsedAtTimers, required.TimerWindow)); window > settledAt {
		settledAt, pending = window, fmt.Sprintf("the program is observed for another %d ms", (window-elapsed).Milliseconds())
	}
	if elapsed >= settledAt {
		return Result{Evidence: d.getScreenEvidence(o, elapsed < quietAt)}
	}
	// Earlier samples find out whether a timer that looked periodic has gone.
	o.Reached(o.Now.Add(min(settledAt-elapsed, max(elapsed/2, time.Millisecond), maxSampleInterval)))
	return Result{Pending: pending}
}

func (d *Detector) updateReaction(o *probe.Observation) {
	previous := d.reaction.LastChange
	if d.reaction.Update(o.Screen(), o.LastOutputTime()); !d.reaction.LastChange.Equal(previous) {
		d.elapsedAtChange = min(d.reaction.LastChange.Sub(d.Input.Time), d.getElapsed(o))
	}
}

func (d *Detector) hasReacted(o *probe.Observation) bool {
	return !d.reaction.FirstChange.IsZero() && o.OutputPosition().Offset > d.echoEnd
}

func (d *Detector) getScreenEvidence(o *probe.Observation, stillActive bool) protocol.Evidence {
	switch {
	case !d.hasReacted(o):
		return protocol.EvidenceUnchanged
	case stillActive:
		return protocol.EvidenceChanging
	}
	return protocol.EvidenceQuiet
}

// getElapsed returns the time since the input in which the program was not seen running.
func (d *Detector) getElapsed(o *probe.Observation) time.Duration {
	if d.wasRunning {
		return d.lastSampleTime.Sub(d.Input.Time) - d.busyTime
	}
	return o.Now.Sub(d.Input.Time) - d.busyTime
}

func (d *Detector) addSample(o *probe.Observation, running bool) {
	switch {
	case d.wasRunning:
		d.busyTime += min(o.Now.Sub(d.lastSampleTime), maxSampleInterval) // a longer gap lies between two waits
	case running && d.lastSampleTime.IsZero() && o.Now.Sub(d.Input.Time) < probe.Horizon:
		d.busyTime += o.Now.Sub(d.Input.Time)
	}
	d.lastSampleTime, d.wasRunning = o.Now, running
}
