package expect

import (
	"fmt"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// expectSettled waits until check returns no failure after the program has
// reacted. It is for assertions that a partly drawn screen could satisfy.
func expectSettled(s *session.Session, c *session.Call, subject, state string, check func(emulator.Screen) *session.Failure) (result protocol.AssertionResult, err error) {
	err = s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		return check(s.GetUnmaskedView()) == nil && s.CanTrustState(o, check(s.Settle.Input.ScreenBeforeWrite) == nil, &result.Warnings), nil
	})
	if err == nil && s.HasUnexpectedCrash() {
		return result, s.Fail(c, session.Failure{
			Reason: protocol.ReasonSessionExited, Summary: subject + " is " + state + ", but the program crashed", Hints: protocol.HintExpectExit.List(),
		})
	}
	return result, s.Explain(c, err, func() (f session.Failure) {
		if failure := check(s.GetMessageScreen()); failure != nil {
			f = *failure
		}
		f.Summary = joinSummary(session.DescribeUnmetState(c, err, subject, state), f.Summary)
		return f
	})
}

func joinSummary(summary, cause string) string {
	if cause == "" {
		return summary
	}
	return summary + ": " + cause
}

// Pane handles protocol.ExpectPane.
func Pane(s *session.Session, c *session.Call, args *protocol.PaneArgs) (protocol.AssertionResult, error) {
	check, err := locator.CompilePaneCheck(args.Title, args.Focused, args.Not, s.Plan.StatedStyles)
	if err != nil {
		return protocol.AssertionResult{}, err
	}
	state := describeVisibility(args.Not)
	if args.Focused {
		state = map[bool]string{false: "focused", true: "unfocused"}[args.Not]
	}
	return expectSettled(s, c, "pane '"+args.Title+"'", state, func(screen emulator.Screen) *session.Failure {
		if actual := check.Check(screen); actual != "" {
			return &session.Failure{Reason: protocol.ReasonMismatch, Actual: actual}
		}
		return nil
	})
}

// Lines handles protocol.ExpectLines.
func Lines(s *session.Session, c *session.Call, args *protocol.LinesArgs) (protocol.AssertionResult, error) {
	patterns, err := locator.CompileLinePatterns(args.Patterns, args.Regex, args.Word)
	if err != nil {
		return protocol.AssertionResult{}, protocol.AsUsage(err)
	}
	view, err := s.CompileView(protocol.MaskOptions{RegionOptions: args.RegionOptions})
	if err != nil {
		return protocol.AssertionResult{}, err
	}
	return expectSettled(s, c, "the text of "+view.String(), "as expected", func(screen emulator.Screen) *session.Failure {
		screen, _, err := view.Apply(screen)
		if f, ok := session.DescribeUnresolvedScope(err); ok {
			return &f
		}
		if mismatch := patterns.Compare(screen); mismatch != nil {
			return &session.Failure{
				Reason: protocol.ReasonMismatch, Summary: mismatch.Summary, Body: mismatch.Table,
				Comparison: &protocol.Comparison{Kind: c.Op.Name, Expected: fmt.Sprintf("%q", args.Patterns), Actual: fmt.Sprintf("%q", mismatch.Lines)},
			}
		}
		return nil
	})
}
