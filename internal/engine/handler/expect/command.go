package expect

import (
	"fmt"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// ExitCode handles protocol.ExpectExitCode.
func ExitCode(s *session.Session, c *session.Call, args *protocol.ExitCodeArgs) error {
	if err := s.WaitForExitCode(c, fmt.Sprintf("expected exit code %d", args.Code)); err != nil {
		return err
	}
	if err := checkNothingUnsubmitted(s, c); err != nil {
		return err
	}
	return s.CheckExitCode(c, args.Code, "")
}

// checkNothingUnsubmitted keeps an earlier command's result from passing for that of text that was only typed.
func checkNothingUnsubmitted(s *session.Session, c *session.Call) error {
	if hasText, err := s.HasTextAtPrompt(c); !hasText || err != nil {
		return err
	}
	return s.Fail(c, session.Failure{
		Reason: protocol.ReasonNeedsInput, Summary: c.Op.Command() + ": the text at the prompt has not been submitted", Hints: protocol.HintFinishLine.List(),
	})
}

// outputMatcher searches one command's output as it grows.
type outputMatcher struct {
	pattern   *textmatch.Pattern
	replay    *session.SpanReplay
	text      string
	searched  bool
	found     bool
	deadline  time.Time
	lostBytes int64 // of output that the transcript no longer holds
	err       error // textmatch.ErrSearchTimeout, if the last search did not finish
}

func (m *outputMatcher) update(s *session.Session, span transcript.Span) {
	isNewSpan := m.replay == nil || m.replay.Start != span.From.Offset
	if m.searched = true; isNewSpan && span.To != transcript.Unfinished {
		replayed := s.ReplaySpan(span)
		m.replay, m.text, m.lostBytes = nil, replayed.Text, replayed.LostBytes
	} else {
		if isNewSpan {
			m.replay = s.NewSpanReplay(span)
		}
		if !m.replay.Advance(s, span.To) && !isNewSpan {
			return
		}
		m.text, m.lostBytes = m.replay.Text, m.replay.LostBytes
	}
	s.Unlocked(func() { m.found, m.err = m.pattern.MatchStringBefore(m.text, m.deadline) })
}

// Output handles protocol.ExpectOutput.
func Output(s *session.Session, c *session.Call, args *protocol.OutputArgs) error {
	pattern, err := textmatch.Compile(args.Text, args.Regex)
	if err != nil {
		return protocol.AsUsage(err)
	}
	if err := checkNothingUnsubmitted(s, c); err != nil {
		return err
	}
	matcher := outputMatcher{pattern: pattern, deadline: time.Now().Add(c.Timeout)}
	command := s.NewCommandWait(c, "expect output")
	command.RequireExit = true
	err = s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		finished, err := command.IsFinished(o)
		// Until a line that was typed ahead runs, the available output is an earlier command's.
		hasTypeAhead := s.Prompt.MayBeStale && s.HasUnreadInput()
		isCurrent := finished || !s.Prompt.RunsCommands() || s.Prompt.Phase == shellinteg.Running && !hasTypeAhead
		if span := s.Prompt.GetCommandOutput(); span != nil && (isCurrent || o.DeadlineExpired) {
			if matcher.update(s, *span); matcher.found && !args.Not || matcher.err != nil {
				return true, nil
			}
		}
		return finished, err
	})
	if matcher.found && !args.Not || err != nil && !session.IsUnmet(err) {
		return err
	}
	if !matcher.searched {
		return s.Fail(c, session.Failure{Reason: protocol.ReasonMismatch, Summary: "no command output tracked yet"})
	}
	output := s.Excerpt(matcher.text, session.FailureOutputBytes)
	f := session.Failure{
		Reason: protocol.ReasonMismatch, Summary: "output did not contain '" + args.Text + "'", Body: "---\n" + output + "\n---",
		Comparison: &protocol.Comparison{Kind: "output", Expected: args.Text, Actual: output},
	}
	switch {
	case matcher.err != nil:
		f.Reason, f.Summary = protocol.ReasonTimedOut, matcher.err.Error()
	case !args.Not && matcher.lostBytes > 0:
		f.Summary += fmt.Sprintf(", but its first %d bytes are no longer kept", matcher.lostBytes)
	case !args.Not:
	case matcher.found:
		f.Reason, f.Summary, f.Comparison = protocol.ReasonUnexpectedMatch, "output contained '"+args.Text+"'", nil
	case matcher.lostBytes > 0:
		f.Summary, f.Comparison = fmt.Sprintf("cannot confirm that '%s' is absent: the first %d bytes of the output are no longer kept", args.Text, matcher.lostBytes), nil
	case err != nil:
		f.Summary, f.Comparison = "cannot confirm that '"+args.Text+"' is absent: the command has not finished", nil
	default:
		return nil
	}
	if err != nil {
		f.Reason, f.Notes = protocol.ReasonTimedOut, []string{command.DescribeUnmet(err)}
	}
	return s.Fail(c, f)
}

// Bell handles protocol.ExpectBell.
func Bell(s *session.Session, c *session.Call, args *protocol.BellArgs) error {
	err := s.WaitUntil(c, c.Timeout, func(*probe.Observation) (bool, error) { return s.Bells.Count >= uint64(args.Count), nil })
	return s.Explain(c, err, func() session.Failure {
		return session.Failure{Summary: session.DescribeUnmetCall(c, err, fmt.Sprintf("expected bell count %d", args.Count), fmt.Sprintf("the count is %d", s.Bells.Count))}
	})
}
