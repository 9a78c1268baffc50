package session

import (
	"cmp"
	"fmt"

	"tuitest.example/tui-test/internal/engine/pacing"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// LineRejectedMessage describes a line that the shell refused.
const LineRejectedMessage = "the shell did not run the line, and gave it no exit code"

// CommandWait is the condition that the last command has finished.
type CommandWait struct {
	Name string // starts the failure message
	// RequireExit means that a program that is not a shell has finished only when it exits.
	RequireExit bool
	// Unattended means that nothing will answer if the command asks for input.
	Unattended bool

	s    *Session
	c    *Call
	idle *settle.IdleDetector
}

// NewCommandWait returns the condition for a call.
func (s *Session) NewCommandWait(c *Call, name string) *CommandWait {
	return &CommandWait{Name: name, s: s, c: c, idle: settle.NewIdleDetector(s, nil, prompt.UnmarkedQuietTime)}
}

// Wait waits for the condition, up to the call's timeout.
func (w *CommandWait) Wait() error { return w.Explain(w.s.WaitUntil(w.c, w.c.Timeout, w.IsFinished)) }

// WaitAndAcknowledge is Wait for a caller that expects the command to end, in whatever way.
func (w *CommandWait) WaitAndAcknowledge() error {
	err := w.Wait()
	if err == nil {
		w.s.AcknowledgeExit()
	}
	return err
}

// Explain turns an unmet wait for the condition into a failure.
func (w *CommandWait) Explain(err error) error {
	return w.s.Explain(w.c, err, func() Failure { return Failure{Summary: w.DescribeUnmet(err)} })
}

// DescribeUnmet says why the condition was not met.
func (w *CommandWait) DescribeUnmet(err error) string {
	reason := "the command is still running"
	switch shell := w.s.Prompt; {
	case !shell.RunsCommands():
		reason = "the program is still running"
	case shell.Phase == shellinteg.Unmarked:
		reason = "no prompt has been seen, and the shell is still running"
	case shell.IsLineUnstarted():
		reason = "the shell never started a command"
	}
	return DescribeUnmetCall(w.c, err, w.Name, reason)
}

// IsFinished returns an error if the command cannot finish without more input.
func (w *CommandWait) IsFinished(o *probe.Observation) (bool, error) {
	s := w.s
	if s.Prompt.RunsCommands() && s.Prompt.IsInspectionDue(o) && s.IsInnerShellStarting(o) {
		return false, nil
	}
	if w.RequireExit && !s.Prompt.RunsCommands() {
		return s.HasExited(), nil
	}
	switch state, job := s.Prompt.GetCommandState(o); {
	case state == prompt.CommandFinished:
		return true, nil
	case state == prompt.CommandUntracked:
		return s.IsIdle(o, w.idle), nil
	case state == prompt.CommandIncomplete:
		return false, s.Fail(w.c, Failure{
			Reason: protocol.ReasonNeedsInput, Summary: w.Name + ": the shell wants more input, as after an open quote or block",
			Hints: protocol.HintFinishLine.List(),
		})
	case state == prompt.CommandNeedsInput && s.Prompt.Phase == shellinteg.Unmarked:
		return false, s.Fail(w.c, Failure{Reason: protocol.ReasonNeedsInput, Summary: w.Name + ": " + s.describeStartupQuestion(job), Hints: protocol.HintSkipStartupFiles.List()})
	case state == prompt.CommandNeedsInput && (!s.Prompt.Inner && s.isNestedShell(job) || s.Prompt.IsUntrackable(o, job)):
		return false, s.Fail(w.c, Failure{Reason: protocol.ReasonTrackingLapsed, Summary: w.Name + ": command tracking is unavailable"})
	case state == prompt.CommandNeedsInput && w.Unattended:
		return false, s.Fail(w.c, Failure{
			Reason: protocol.ReasonNeedsInput, Summary: fmt.Sprintf("%s: %s is %s", w.Name, job.Name, s.getActivity(job).Describe()),
			Hints: protocol.HintAnswerProgram.List(),
		})
	}
	return false, nil
}

// WaitForExitCode waits for whatever gives the next exit code: a tracked command, or else the child.
func (s *Session) WaitForExitCode(c *Call, name string) error {
	wait := s.NewCommandWait(c, name)
	wait.RequireExit = true
	return wait.WaitAndAcknowledge()
}

// GetExitCode returns the child's exit code, or else the last command's, or nil.
func (s *Session) GetExitCode() *int { return cmp.Or(s.ExitCode(), s.Prompt.GetLastExitCode(s)) }

// CheckExitCode fails, showing output, unless GetExitCode is expected.
func (s *Session) CheckExitCode(c *Call, expected int, output string) error {
	actual := s.GetExitCode()
	switch {
	case actual == nil && s.Prompt.LineRejected && s.IsReady():
		return s.Fail(c, Failure{Reason: protocol.ReasonMismatch, Summary: LineRejectedMessage, Body: output})
	case actual == nil:
		return s.Fail(c, Failure{Reason: protocol.ReasonMismatch, Summary: "no command exit code tracked yet"})
	case *actual == expected:
		s.strict.codeAsserted = new(s.getCurrentExit())
		return nil
	}
	f := Failure{
		Reason: protocol.ReasonMismatch, Summary: fmt.Sprintf("expected exit code %d, got %d", expected, *actual),
		Expected: fmt.Sprint(expected), Actual: fmt.Sprint(*actual), Body: output,
	}
	if !s.HasExited() && s.Prompt.Command != nil {
		f.Notes = []string{"the command was: " + s.Excerpt(*s.Prompt.Command, 200)}
	}
	return s.Fail(c, f)
}

// HasTextAtPrompt reports whether text was typed at the prompt and not submitted.
func (s *Session) HasTextAtPrompt(c *Call) (bool, error) {
	if !s.Prompt.HasUnsubmittedInput || !s.IsReady() {
		return false, nil
	}
	_, err := s.TryWait(c, pacing.KeyHandlingTimeout, s.Prompt.IsShellIdle)
	return s.Prompt.HasTextAtPrompt(s.Emulator), err
}

// IsReady reports whether a command typed now would be the next to run.
func (s *Session) IsReady() bool { return s.Prompt.IsReady(s) }
