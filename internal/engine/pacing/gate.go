package pacing

import (
	"slices"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/shellinteg"
)

const (
	// escapeDelay exceeds the time in which most programs join Escape and a key into Alt+key.
	escapeDelay = 100 * time.Millisecond
	// pasteDetectionDelay exceeds the interval within which programs treat a burst of keys, with its
	// Enter, as a paste.
	pasteDetectionDelay = 150 * time.Millisecond
	// opaqueKeyDelay separates keys whose reader is not the foreground job, or cannot be observed. It
	// exceeds the 1 ms within which tmux treats keys as a paste.
	opaqueKeyDelay = 5 * time.Millisecond
	// maxPollInterval separates a main thread that polls for keys from one that only sleeps.
	maxPollInterval = 100 * time.Millisecond
	// unreadKeyTimeout is how long a key waits for a sleeping program to read the previous one.
	unreadKeyTimeout = 100 * time.Millisecond
	// KeyHandlingTimeout is how long a running program may take to process one key.
	KeyHandlingTimeout = time.Second
	// shellResponseTimeout is how long a shell may take to act on a line.
	shellResponseTimeout = 250 * time.Millisecond
)

// stage is one condition that input waits for. start is when that wait began.
type stage func(o *probe.Observation, start time.Time) bool

// Gate is a series of stages, each of which has its own timeout.
type Gate struct {
	stages []stage
	start  time.Time
}

func newGate(stages ...stage) *Gate { return &Gate{stages: stages} }

// IsOpen advances through the stages, and reports whether input may be written.
func (g *Gate) IsOpen(o *probe.Observation) bool {
	for ; len(g.stages) > 0 && !o.HasExited(); g.stages, g.start = g.stages[1:], (time.Time{}) {
		if g.start.IsZero() {
			g.start = o.Now
		}
		if !g.stages[0](o, g.start) {
			return false
		}
	}
	return true
}

// BeforeInput opens when the right process would receive the call's first write.
func (s *Sequence) BeforeInput() *Gate {
	return newGate(s.hasShellStarted, s.hasLineStarted, s.newStartupStage(false), s.isLineReaderReady, s.isPromptDrawn)
}

// BeforeKey opens when the next key would be read as a separate key.
func (s *Sequence) BeforeKey() *Gate {
	return newGate(s.hasLineStarted, s.newStartupStage(true), s.isPreviousKeyHandled, s.hasPolledPreviousKey, s.hasKeyDelayElapsed)
}

// BeforeEnter opens when an Enter after typed text would not count as part of a paste.
// isLineEditor means that the program is known to have no time-based paste detection.
func (s *Sequence) BeforeEnter(source probe.Source, isLineEditor func() bool) *Gate {
	if s.delay != nil || !source.Screen().State().Modes.BracketedPaste || s.shell.IsAtPrompt() || source.Line().Canonical || isKnownEditor(s.Job.Name) || isLineEditor() {
		return newGate()
	}
	return newGate(append(s.BeforeKey().stages, func(o *probe.Observation, start time.Time) bool {
		return o.Reached(start.Add(pasteDetectionDelay))
	})...)
}

// isKnownEditor reports whether a program with this name recognizes a paste only by its brackets.
func isKnownEditor(name string) bool {
	switch name {
	case "vi", "vim", "nvim", "nano":
		return true
	}
	return false
}

// hasShellStarted waits for the first prompt, unless a start-up file asks a question.
func (s *Sequence) hasShellStarted(o *probe.Observation, _ time.Time) bool {
	if !s.programStartTime.IsZero() || !s.shell.IsStarting(o) {
		return true
	}
	o.Poll()
	return o.Reached(o.LastOutputTime().Add(shellResponseTimeout)) && o.Job(probe.Foreground).State == pty.Reading
}

// hasLineStarted keeps the line editor from consuming input that is meant for the command.
func (s *Sequence) hasLineStarted(o *probe.Observation, _ time.Time) bool {
	return !s.shell.IsLineUnstarted() || o.Reached(s.shell.LastEnter.Time.Add(shellResponseTimeout))
}

func (s *Sequence) isPromptDrawn(o *probe.Observation, start time.Time) bool {
	expected := s.shell.Phase == shellinteg.Finished || s.shell.IsAtPrompt() && s.shell.MayBeStale && !s.shell.IsAwaitingPrompt()
	return !expected || o.Reached(start.Add(shellResponseTimeout))
}

// isPreviousKeyHandled waits for more than the read: Ink passes a key to a stale
// handler until React has rendered, and leaves raw mode briefly between two inputs.
// Output that is still in transit would count as the response to the next key.
func (s *Sequence) isPreviousKeyHandled(o *probe.Observation, start time.Time) bool {
	// unpaced is set only when this stage ends, so the precondition holds while it waits.
	if !s.isPaced(o) && (!s.wasRaw || s.unpaced || s.shell.IsAtPrompt()) {
		return true
	}
	o.Poll()
	unread := o.HasUnreadInput()
	if unread && !s.escapeTime.IsZero() {
		s.escapeTime = o.Now
	}
	working := (unread || !s.BusyBetweenKeys) && (s.isReaderWorking(o) || !o.IsOutputDrained())
	switch {
	case !working && (!unread || o.Reached(start.Add(unreadKeyTimeout))):
	case o.Reached(start.Add(KeyHandlingTimeout)):
		s.BusyBetweenKeys = true
	default:
		return false
	}
	if s.unpaced = unread; s.keyReadTime.IsZero() {
		s.keyReadTime = o.Now
	}
	return true
}

// hasPolledPreviousKey waits for a main thread that collects keys from a reader
// thread between sleeps. btop 1.2 drops two keys that it collects together.
func (s *Sequence) hasPolledPreviousKey(o *probe.Observation, start time.Time) bool {
	if s.Job.PollInterval <= maxPollInterval {
		s.pollInterval = max(s.pollInterval, s.Job.PollInterval)
	}
	if s.pollInterval == 0 || s.keyReadTime.IsZero() || !s.wasRaw {
		return true
	}
	o.Poll()
	return o.Reached(s.keyReadTime.Add(s.pollInterval+time.Millisecond)) && (s.BusyBetweenKeys || o.Job(probe.Foreground).State != pty.Working) ||
		o.Reached(start.Add(KeyHandlingTimeout))
}

// isReaderHidden reports whether something other than a visible foreground job processes the keys.
func (s *Sequence) isReaderHidden() bool {
	return s.Job.State <= pty.Unreadable || pty.IsRelay(s.Job.Name)
}

// isReaderWorking reads the whole tree if the foreground job is not the reader, as a tmux client is not.
func (s *Sequence) isReaderWorking(o *probe.Observation) bool {
	if s.WasTreeRunning && s.writeCount == 0 && !s.isInterrupt && s.isNewProcessRunning(o) {
		return true
	}
	if s.Job = o.Job(probe.Foreground); s.Job.State == pty.Working || s.Job.State.IsAwaitingInput() {
		return s.Job.State == pty.Working
	}
	sample, _ := o.ObserveTree()
	return sample.IsRunning()
}

// isNewProcessRunning finds work on the previous key outside the foreground job, such as lazygit's
// git diff on a terminal of its own. What it draws would otherwise count as the response to the next key.
func (s *Sequence) isNewProcessRunning(o *probe.Observation) bool {
	sample, _ := o.ObserveTree()
	return !s.lastWriteTime.IsZero() &&
		slices.ContainsFunc(sample.Processes, func(p pty.ProcessSample) bool { return p.Running && p.StartTime.After(s.lastWriteTime) })
}

// isLineReaderReady waits for a program in line mode that has pending work and is
// not reading yet. It may be about to turn echo off, which discards earlier input.
func (s *Sequence) isLineReaderReady(o *probe.Observation, start time.Time) bool {
	if s.neverReads = s.neverReads && !s.Job.State.IsAwaitingInput(); s.neverReads || s.isInterrupt || s.isEvent || s.Job.State.IsAwaitingInput() || s.shell.IsAtPrompt() || !o.Line().Canonical {
		return true
	}
	o.Poll()
	sample, _ := o.ObserveTree()
	if s.Job = o.Job(probe.Foreground); s.Job.State.IsAwaitingInput() || !sample.IsRunning() && !hasTimerOrSocket(&sample) {
		return true
	}
	s.neverReads = o.Reached(start.Add(probe.HorizonTimeout))
	return s.neverReads
}

// hasTimerOrSocket counts only timers within the horizon.
func hasTimerOrSocket(sample *pty.TreeSample) bool {
	return slices.ContainsFunc(sample.Processes, func(p pty.ProcessSample) bool {
		_, _, found := p.GetTimerRange(probe.Horizon)
		return found || len(p.Sockets) > 0
	})
}

func (s *Sequence) hasKeyDelayElapsed(o *probe.Observation, _ time.Time) bool {
	switch {
	case s.delay != nil:
		return s.writeCount == 0 || o.Reached(s.lastWriteTime.Add(*s.delay))
	case !s.escapeTime.IsZero():
		return o.Reached(s.escapeTime.Add(escapeDelay))
	case s.isReaderHidden() && s.isPaced(o) && o.Now.Sub(s.lastWriteTime) < KeyHandlingTimeout && !s.lastWriteTime.IsZero():
		return o.Reached(probe.Latest(s.lastWriteTime, s.keyReadTime).Add(opaqueKeyDelay))
	}
	return true
}
