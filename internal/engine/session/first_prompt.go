package session

import (
	"fmt"
	"slices"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// WaitForFirstPrompt waits for a prompt, or for evidence that a start-up file
// prevents one. A shell that may still be usable gets a warning, unless required is set.
func (s *Session) WaitForFirstPrompt(c *Call, required bool, warnings *protocol.Warnings) error {
	failure := Failure{Reason: protocol.ReasonNeedsInput}
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		if s.Prompt.Prompts > 0 || s.Prompt.ReadOnlyVariable != "" {
			return true, nil
		}
		if s.Plan.Shell == "" || s.IsInnerShellStarting(o) { // a start-up file may replace the shell
			return false, nil
		}
		job, asks := s.Prompt.FindStartupQuestion(o)
		if asks {
			failure.Summary = s.describeStartupQuestion(job)
		}
		return asks, nil
	})
	switch {
	case s.Prompt.Prompts > 0, err != nil && !IsUnmet(err):
		return err
	case s.Prompt.ReadOnlyVariable != "":
		failure.Reason, required = protocol.ReasonTrackingLapsed, true
		failure.Summary = "a start-up file made " + s.Prompt.ReadOnlyVariable + " read-only, so commands cannot be tracked"
	case s.HasExited():
		failure.Reason, failure.Summary = protocol.ReasonSessionExited, "no prompt appeared: "+s.GetChildName()+" exited with "+s.DescribeExit()
	case err != nil:
		failure.Reason, failure.Summary = protocol.ReasonTimedOut, fmt.Sprintf("no prompt appeared within %dms", c.Timeout.Milliseconds())
	}
	if !required {
		warnings.AddWarning(failure.Summary + "; " + c.FormatHint(protocol.HintSkipStartupFiles))
		return nil
	}
	if failure.Summary = "open: " + failure.Summary; s.Plan.Shell != "" {
		failure.Hints = protocol.HintSkipStartupFiles.List()
	}
	return s.Fail(c, failure)
}

// describeStartupQuestion says what waits for input before the shell's first prompt.
func (s *Session) describeStartupQuestion(job pty.Job) string {
	line := s.Excerpt(prompt.GetLastLine(s), 200)
	if argv := pty.Argv(s.Child.PID()); len(argv) > 0 && !slices.Equal(argv[len(argv)-1:], s.Launch.Argv[len(s.Launch.Argv)-1:]) {
		return fmt.Sprintf("no prompt appeared: a start-up file replaced the shell with %s, whose commands cannot be tracked", job.Name)
	}
	return fmt.Sprintf("no prompt appeared: a start-up file is waiting for input at %q; answer it with submit", line)
}
