package input

import (
	"fmt"
	"strings"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// execState serializes concurrent exec calls.
type execState struct{ inProgress bool }

// Exec handles protocol.Exec.
func Exec(s *session.Session, c *session.Call, args *protocol.ExecArgs) (result protocol.ExecResult, err error) {
	filter, err := transcript.NewFilter(args.Filter, session.DefaultOutputBytes)
	if err != nil {
		return result, err
	}
	if err := s.WaitForInnerShell(c); err != nil {
		return result, err
	}
	if s.Plan.Shell == "" && s.Prompt.Phase == shellinteg.Unmarked {
		return result, protocol.Usagef("exec needs a shell from `open`; for this program use submit, then expect text")
	}
	state := session.GetExtension[execState](s)
	wait := s.NewCommandWait(c, "exec: nothing was sent, as an earlier command has not finished")
	wait.Unattended = true
	if err := wait.Explain(s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		if state.inProgress && !s.HasExited() {
			o.Poll()
			return false, nil
		}
		return wait.IsFinished(o)
	})); err != nil {
		return result, err
	}
	if !s.IsReady() {
		return result, s.Fail(c, session.Failure{Reason: protocol.ReasonSessionExited, Summary: "exec: there is no prompt to run a command at; `restart` gives a new shell"})
	}
	state.inProgress = true
	defer func() { state.inProgress = false }()
	if err := checkPromptText(s, c, args.Command); err != nil {
		return result, err
	}
	promptLine := s.Prompt.GetPromptLine()
	if _, err := Submit(s, c, &protocol.TypeArgs{Text: args.Command, TypingOptions: args.TypingOptions}); err != nil {
		return result, err
	}
	wait.Name = "exec"
	if err := wait.WaitAndAcknowledge(); err != nil {
		return result, err
	}
	result.ExitCode = s.GetExitCode()
	rejected := s.Prompt.LineRejected && s.IsReady()
	if rejected {
		result.Output, result.OmittedCounts = filter.Apply(s.Secrets.Declared.String(readShellError(s, args.Command, promptLine)))
	} else if span := s.Prompt.GetCommandOutput(); span != nil {
		result.Output, result.OmittedCounts = s.GetSpanText(*span, filter)
	}
	switch {
	case s.Prompt.StartedInnerShell:
		result.AddWarning("this started a shell, which now runs the commands")
	case args.Check:
		return result, s.CheckExitCode(c, 0, result.Output)
	case result.ExitCode == nil && rejected:
		result.AddWarning(session.LineRejectedMessage)
	case result.ExitCode != nil && *result.ExitCode != 0:
		result.AddWarning(fmt.Sprintf("exit code %d", *result.ExitCode))
	}
	return result, nil
}

// prepareForText lets an inner shell start, and applies args.EmptyPrompt.
func prepareForText(s *session.Session, c *session.Call, args *protocol.TypeArgs, text string) error {
	if err := s.WaitForInnerShell(c); err != nil || !args.EmptyPrompt || strings.TrimSpace(text) == "" || !s.IsReady() {
		return err
	}
	return checkPromptText(s, c, text)
}

// checkPromptText keeps command from being appended to text left at the prompt.
// An empty command runs that text, and so requires some.
func checkPromptText(s *session.Session, c *session.Call, command string) error {
	hasText, err := s.HasTextAtPrompt(c)
	if err != nil {
		return err
	}
	if c.Op == protocol.Exec.Spec {
		s.Prompt.HasUnsubmittedInput = hasText
	}
	switch isEmpty := strings.TrimSpace(command) == ""; {
	case isEmpty && !hasText:
		return protocol.Usagef("exec: the command is empty; to send only Enter, use submit")
	case hasText && !isEmpty:
		return s.Fail(c, session.Failure{
			Reason: protocol.ReasonNeedsInput, Summary: c.Op.Command() + ": nothing was sent, as the prompt already holds text", Hints: protocol.HintFinishLine.List(),
		})
	}
	return nil
}

// readShellError returns what the shell printed about a rejected command. No
// mark separates that from the echo, so it is read from the screen, between the prompts.
func readShellError(s *session.Session, command string, promptLine int64) string {
	text := session.GetTextBetween(s.Emulator, promptLine, s.Prompt.GetPromptLine())
	for range strings.SplitSeq(strings.TrimSpace(command), "\n") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text)
}
