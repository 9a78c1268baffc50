package health

import (
	"fmt"
	"slices"
	"time"

	"tuitest.example/tui-test/internal/engine/crash"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

const (
	// frameTimerLimit is the longest timer that is assumed to draw the reaction. It also
	// bounds the wait for an animation, and is the quiet time of a program that is starting.
	frameTimerLimit = 150 * time.Millisecond
	// frameQuietTime exceeds one frame at 60 Hz.
	frameQuietTime = 20 * time.Millisecond
	// maxFrameInterval is the longest timer that is assumed to limit a frame rate. It covers 30 Hz.
	maxFrameInterval = 40 * time.Millisecond
	// timerMargin lets a timer expire before the next sample.
	timerMargin = 3 * time.Millisecond
	// A sample reads several files for each thread, which can cost more than the
	// reaction itself, so the interval between samples doubles up to the maximum.
	minSampleInterval = 200 * time.Microsecond
	maxSampleInterval = 20 * time.Millisecond
	// openFrameTimeout is how long an idle program may leave a synchronized frame open.
	openFrameTimeout = 250 * time.Millisecond
	// maxSampleGap caps the idle time that two samples are evidence for.
	maxSampleGap = 100 * time.Millisecond
	// streamingCPUTime is how long a program that keeps running and printing is awaited.
	streamingCPUTime = 500 * time.Millisecond
)

// reactionWatcher waits for the reaction to the last input, and detects a hang.
// Its clocks are the tree's processor time, and time in which no process was
// runnable. Neither advances while a program waits for a processor.
type reactionWatcher struct {
	session       *session.Session
	hangTimeout   time.Duration
	isThorough    bool
	isAfterEscape bool

	defect                 *protocol.Defect
	isStopped, isQuiescent bool

	cpuTimes                  map[int]time.Duration // by PID, at the last sample
	totalCPUTime              time.Duration
	busyTime, silentBusyTime  time.Duration // since the input, and since the last output
	idleTime, silentIdleTime  time.Duration
	unreadTime, suspendedTime time.Duration // idle with unread input, and without running at all
	blockedLoopTime           time.Duration // idle and silent, with an event loop that does not dispatch
	sampleInterval            time.Duration
	lastIdleTime              time.Time // of the previous sample, if that was idle
	lastOutputTime            time.Time
	shutdown                  crash.ShutdownWatcher
}

func (w *reactionWatcher) isFinished(o *probe.Observation) bool {
	s := w.session
	if s.GetExitCodeSinceInput() != nil {
		return true
	}
	sample, drained := o.ObserveTree()
	hasUnreadInput := !drained && o.HasUnreadInput()
	w.advanceClocks(o, &sample, hasUnreadInput)
	w.sampleInterval = min(max(2*w.sampleInterval, minSampleInterval), maxSampleInterval)
	defer func() { o.Reached(o.Now.Add(w.sampleInterval)) }()
	if sample.IsRunning() {
		return w.checkRunning(o, hasUnreadInput)
	}
	return w.checkIdle(o, &sample, drained) && (w.defect != nil || w.isStopped || !s.IsShuttingDown(o, &w.shutdown) &&
		(!w.isThorough || s.CheckSettled(o, settle.Requirement{Bounded: true, Window: s.GetWindow()}).Evidence != ""))
}

func (w *reactionWatcher) advanceClocks(o *probe.Observation, sample *pty.TreeSample, hasUnreadInput bool) {
	var usedCPUTime, idleTime time.Duration
	cpuTimes := make(map[int]time.Duration, len(sample.Processes))
	w.totalCPUTime = 0
	for _, p := range sample.Processes {
		if cpuTimes[p.PID] = p.CPUTime; w.cpuTimes != nil {
			usedCPUTime += max(p.CPUTime-w.cpuTimes[p.PID], 0)
		}
		w.totalCPUTime += p.CPUTime
	}
	if !sample.IsRunning() && !w.lastIdleTime.IsZero() {
		idleTime = min(o.Now.Sub(w.lastIdleTime), maxSampleGap)
	}
	if w.cpuTimes, w.lastIdleTime = cpuTimes, o.Now; sample.IsRunning() {
		w.lastIdleTime = time.Time{}
	}
	w.busyTime += usedCPUTime
	w.silentBusyTime += usedCPUTime
	w.idleTime += idleTime
	w.silentIdleTime += idleTime
	w.blockedLoopTime += idleTime
	if !w.lastOutputTime.Equal(o.LastOutputTime()) {
		w.lastOutputTime, w.silentBusyTime, w.silentIdleTime, w.blockedLoopTime = o.LastOutputTime(), 0, 0, 0
		w.sampleInterval = min(w.sampleInterval, w.busyTime/8) // a brief reaction is likely to end with its output
	}
	if w.unreadTime += idleTime; !hasUnreadInput {
		w.unreadTime = 0
	}
	if w.suspendedTime += idleTime; usedCPUTime > 0 {
		w.suspendedTime = 0
	}
}

func (w *reactionWatcher) isStarting() bool { return w.session.Settle.Input.WriteCount == 0 }

func (w *reactionWatcher) checkRunning(o *probe.Observation, hasUnreadInput bool) bool {
	hasBlocked := w.session.Settle.HasBlockedOnTerminal
	switch {
	case hasUnreadInput && w.busyTime >= w.hangTimeout, hasBlocked && w.silentBusyTime >= w.hangTimeout:
		w.defect = w.newHang("it is still busy", "after %s of processor time")
		return true
	case hasUnreadInput:
		return false
	case w.isStarting():
		return w.busyTime >= w.hangTimeout && locator.Text(o.Screen(), false) != ""
	case !hasBlocked: // it polls for input without sleeping
		return w.busyTime >= frameQuietTime && (!w.isThorough || w.busyTime >= w.hangTimeout)
	}
	return w.busyTime >= streamingCPUTime && w.silentBusyTime < frameQuietTime && (!w.isThorough || w.busyTime >= w.hangTimeout)
}

func (w *reactionWatcher) checkIdle(o *probe.Observation, sample *pty.TreeSample, drained bool) bool {
	readsTerminal, shortestTimer := false, probe.HorizonTimeout
	for i := range sample.Processes {
		p := &sample.Processes[i]
		readsTerminal = readsTerminal || p.ReadsTerminal
		if timer, _, found := p.GetTimerRange(probe.Horizon); found {
			shortestTimer = min(shortestTimer, timer)
		}
	}
	isOpaque := sample.IsOpaque() || len(sample.Processes) == 0
	mayDrawFrame := isOpaque || shortestTimer <= frameTimerLimit
	w.isQuiescent = !isOpaque && shortestTimer > probe.Horizon
	w.session.Settle.HasBlockedOnTerminal = w.session.Settle.HasBlockedOnTerminal || readsTerminal

	if !drained || !readsTerminal && !mayDrawFrame {
		return w.checkNotReading(o, drained)
	}
	if o.Line().Raw() && slices.ContainsFunc(sample.Processes, func(p pty.ProcessSample) bool { return p.ReadsTerminal && pty.HasBlockedEventLoop(p.PID) }) {
		if w.blockedLoopTime >= w.hangTimeout {
			w.defect = w.newHang("its event loop has been blocked", "for %s")
		}
		return w.defect != nil
	}
	w.blockedLoopTime = 0
	switch {
	case o.Screen().State().FrameOpen:
		if w.silentIdleTime < openFrameTimeout && w.idleTime < 2*openFrameTimeout {
			return false
		}
		if w.silentIdleTime >= openFrameTimeout {
			w.defect = newDefect(protocol.DefectOpenFrame, "the program is idle, but has not closed a synchronized frame (mode 2026)")
		}
		return true
	case w.isStarting() && locator.Text(o.Screen(), false) == "":
		return w.idleTime >= probe.Horizon
	case w.isStarting() && !w.isQuiescent:
		return w.hasBeenQuietFor(frameTimerLimit) || w.idleTime >= 2*frameTimerLimit
	case mayDrawFrame:
		return w.hasBeenQuietFor(w.getQuietTime(o, shortestTimer, readsTerminal && !isOpaque)) || w.idleTime >= frameTimerLimit
	}
	return true
}

// getQuietTime returns for how long a program with a pending timer must be idle and silent.
// isTimerKnown means that it waits for input, and that no shorter timer can be hidden.
func (w *reactionWatcher) getQuietTime(o *probe.Observation, shortestTimer time.Duration, isTimerKnown bool) time.Duration {
	hasPrinted := o.LastOutputTime().After(w.session.Settle.Input.Time)
	switch {
	case w.isAfterEscape && !hasPrinted:
		return max(shortestTimer+timerMargin, frameQuietTime)
	case !isTimerKnown, hasPrinted && shortestTimer <= maxFrameInterval:
		return frameQuietTime
	case shortestTimer <= maxFrameInterval:
		return max(shortestTimer+timerMargin, frameQuietTime)
	}
	return 0
}

// hasBeenQuietFor postpones the next sample until the result can change.
func (w *reactionWatcher) hasBeenQuietFor(duration time.Duration) bool {
	w.sampleInterval = min(duration-w.silentIdleTime, maxSampleGap)
	return w.silentIdleTime >= duration
}

// checkNotReading handles an idle program that has not read its input, or is not waiting for more.
func (w *reactionWatcher) checkNotReading(o *probe.Observation, drained bool) bool {
	if w.isStopped = w.suspendedTime > 0 && o.Job(probe.Foreground).State == pty.Stopped; w.isStopped {
		return true
	}
	switch {
	case w.unreadTime < w.hangTimeout && w.suspendedTime < w.hangTimeout:
		return drained && w.idleTime >= 2*w.hangTimeout // it wakes periodically, and may poll for input
	case o.Line().Raw(): // in line mode, a command that does not read is normal
		w.defect = w.newHang("it has not read input", "for %s")
	}
	return true
}

// newHang puts the timeout in the summary, but not in the cause.
func (w *reactionWatcher) newHang(symptom, timeoutFormat string) *protocol.Defect {
	defect := newDefect(protocol.DefectHang, "the program hangs: "+symptom)
	defect.Summary += " " + fmt.Sprintf(timeoutFormat, session.FormatDuration(w.hangTimeout))
	return defect
}
