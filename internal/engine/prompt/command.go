package prompt

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/shellinteg"
)

const (
	// UnmarkedQuietTime is the time without output that ends a command when the child sends no marks.
	UnmarkedQuietTime = 300 * time.Millisecond
	// QuestionQuietTime is how long an event loop, or a shell with no mark for its
	// continuation prompt, must be silent before it counts as waiting for input.
	QuestionQuietTime = 750 * time.Millisecond
	// startupQuestionQuietTime lets a start-up file read the answer to a terminal query.
	startupQuestionQuietTime = 150 * time.Millisecond
	// inspectionDelay lets most commands finish before their processes are read.
	inspectionDelay = 10 * time.Millisecond
)

// CommandState is the progress of the last line entered.
type CommandState uint8

// The states of a command.
const (
	CommandPending    CommandState = iota
	CommandFinished                // or the child has exited
	CommandIncomplete              // the shell waits for the rest of the line
	CommandNeedsInput              // the returned job waits for input
	CommandUntracked               // the child sends no marks
)

// GetCommandState classifies the last line entered.
func (t *Tracker) GetCommandState(o *probe.Observation) (CommandState, pty.Job) {
	state := CommandPending
	switch {
	case o.HasExited():
		state = CommandFinished
	case t.Phase == shellinteg.Unmarked:
		if job, asks := t.FindStartupQuestion(o); asks {
			return CommandNeedsInput, job
		}
		if !t.IsStarting(o) {
			state = CommandUntracked
		}
	case t.Phase == shellinteg.Running:
		if job, waiting := t.findJobWaitingForInput(o); waiting {
			return CommandNeedsInput, job
		}
	case t.Phase == shellinteg.Finished: // a prompt hook may ask a question
		if o.Reached(t.getLastActivityTime(o).Add(QuestionQuietTime)) {
			if job, waiting := t.findJobWaitingForInput(o); waiting && job.State == pty.Reading {
				return CommandNeedsInput, job
			}
		}
	case t.IsLineUnstarted():
		// A shell that has not echoed the Enter is only slow, which the system may not show.
		// An inner shell marks its continuation prompts, and may be behind a slow network.
		if !t.Inner && o.LastOutputTime().After(t.LastEnter.Time) && o.Reached(o.LastOutputTime().Add(QuestionQuietTime)) && t.IsShellIdle(o) {
			state = CommandIncomplete
		}
	case !t.IsPromptCurrent():
	case t.Phase == shellinteg.AtContinuation:
		state = CommandIncomplete
	default:
		state = CommandFinished
	}
	return state, pty.Job{}
}

// IsInspectionDue reports whether the command has been silent for long enough to read its processes.
func (t *Tracker) IsInspectionDue(o *probe.Observation) bool {
	return o.Reached(t.getLastActivityTime(o).Add(inspectionDelay))
}

// FindStartupQuestion returns the job that waits for input before a shell's first prompt, if any.
func (t *Tracker) FindStartupQuestion(o *probe.Observation) (pty.Job, bool) {
	if t.Shell == "" || t.Prompts > 0 || !o.Reached(t.getLastActivityTime(o).Add(startupQuestionQuietTime)) {
		return pty.Job{}, false
	}
	o.Poll()
	job, drained := o.ObserveJob(probe.Foreground)
	return job, drained && (job.State == pty.Reading || job.State != pty.Working && ShowsQuestion(o) && o.Reached(o.LastOutputTime().Add(QuestionQuietTime)))
}

func (t *Tracker) findJobWaitingForInput(o *probe.Observation) (pty.Job, bool) {
	lastActivity := t.getLastActivityTime(o)
	if !t.IsInspectionDue(o) {
		return pty.Job{}, false
	}
	o.Poll()
	job, drained := o.ObserveJob(probe.Foreground)
	if t.HidesProgramState(o, job) {
		return job, drained && o.Reached(lastActivity.Add(QuestionQuietTime+t.GetTransitTime())) && (t.ShowsFullScreenProgram(o) || ShowsQuestion(o))
	}
	// A job that watches other descriptors too, as ssh does, must also show an open question.
	showsQuestion := job.State == pty.Listening && o.Reached(lastActivity.Add(QuestionQuietTime)) && (o.Line().Raw() || o.Screen().State().Cursor.X > 0)
	return job, drained && (job.State == pty.Reading || showsQuestion)
}
