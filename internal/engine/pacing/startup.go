package pacing

import (
	"slices"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
)

const (
	// terminalSetupTimeout is how long a new program may take to configure the terminal.
	terminalSetupTimeout = time.Second
	// startupTimeout replaces it while the program runs in line mode, as Node does on a busy machine.
	startupTimeout = 10 * time.Second
	// startupQuietTime is how long a new program may sleep before it counts as started.
	startupQuietTime = 250 * time.Millisecond
	// resumeTimeout is how long any other program has to block again. It also
	// covers the moment in which threads that pass work on all look idle.
	resumeTimeout = 3 * time.Millisecond
	// startedOutputBytes of output show that a program has started.
	startedOutputBytes = 256 << 10
)

// startupStage waits for the foreground program to stop running, so that its
// terminal set-up does not discard the input.
type startupStage struct {
	*Sequence
	betweenKeys bool // apply only to a program that an Enter of this sequence started

	begun, isNew, isLoading bool
	deadline, setupDeadline time.Time
	idleSince, lastBusy     time.Time
}

func (s *Sequence) newStartupStage(betweenKeys bool) stage {
	return (&startupStage{Sequence: s, betweenKeys: betweenKeys}).isReady
}

// initializeStage reports whether the stage applies.
func (s *startupStage) initializeStage(o *probe.Observation) bool {
	s.begun, s.isNew = true, s.IsNewProgram(s.shell)
	if s.shell.IsAtPrompt() || s.betweenKeys && (s.writeCount == 0 || !s.isNew) {
		return false
	}
	s.programStartTime, s.isLoading = s.shell.ProgramStartTime, s.isNew && !s.isInterrupt && o.Line().Canonical
	if s.isNew {
		s.neverReads, s.pollInterval = false, 0
	}
	timeout := resumeTimeout
	if s.isLoading {
		timeout = startupTimeout
	} else if s.isNew {
		timeout = terminalSetupTimeout
	}
	s.deadline, s.setupDeadline = o.Now.Add(timeout), o.Now.Add(terminalSetupTimeout)
	return true
}

func (s *startupStage) isReady(o *probe.Observation, _ time.Time) bool {
	if !s.begun && !s.initializeStage(o) {
		return true
	}
	stillLoading := s.isLoading && o.Line().Canonical
	if stillLoading {
		s.setupDeadline = o.Now.Add(terminalSetupTimeout)
	}
	var drained bool
	s.Job, drained = o.ObserveJob(probe.Foreground)
	s.BusyBetweenKeys = s.BusyBetweenKeys && !s.isNew && s.Job.State == pty.Working
	switch {
	case s.shell.IsAtPrompt(), drained && s.Job.State == pty.Reading, o.Reached(s.deadline), o.Reached(s.setupDeadline):
		return true
	case s.isNew && o.OutputPosition().Offset-s.shell.Output.From.Offset > startedOutputBytes:
		return true
	case !drained || s.Job.State == pty.Working:
		s.idleSince, s.lastBusy = time.Time{}, o.Now
	case !s.isNew || o.Now.Sub(probe.Latest(s.shell.ProgramStartTime, o.LastOutputTime(), s.lastBusy)) > startupQuietTime, isQuiescent(o):
		return true
	case s.Job.State == pty.Unknown && !o.Line().Raw(): // only silence can show that it has started
	case s.Job.State <= pty.Unreadable && stillLoading: // it may be between loading two files
	case s.idleSince.IsZero():
		s.idleSince = o.Now
	case o.Now.Sub(s.idleSince) > resumeTimeout:
		return true
	}
	o.Poll()
	return false
}

// isQuiescent reports whether the kernel shows that the tree has no pending work.
func isQuiescent(o *probe.Observation) bool {
	sample, drained := o.ObserveTree()
	return drained && len(sample.Processes) > 0 && !sample.IsRunning() && !sample.IsOpaque() && !hasTimerOrSocket(&sample) &&
		!slices.ContainsFunc(sample.Processes, func(p pty.ProcessSample) bool { return p.Relay })
}
