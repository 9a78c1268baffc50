package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// Failure is a failed assertion. Only its Summary is required.
type Failure struct {
	Reason           protocol.Reason
	Summary          string
	Expected, Actual string
	Body             string // a diff or some output, shown under the summary
	Notes            []string
	Hints            []protocol.Hint
	Comparison       *protocol.Comparison // replaces Expected and Actual when they are too long to show
	Locator          *protocol.LocatorFailure
	Truncated        bool // Locator lists only some of the cells
}

// Explain turns an unmet wait into the failure that describe returns. Other errors pass through.
func (s *Session) Explain(c *Call, err error, describe func() Failure) error {
	if !IsUnmet(err) {
		return err
	}
	f := describe()
	if errors.Is(err, terminal.ErrExited) {
		f.Reason = cmp.Or(f.Reason, protocol.ReasonSessionExited)
	}
	if errors.Is(err, ErrStalled) {
		f.Notes = append(f.Notes, "the wait ended early: the program waits for input alone, so nothing more can happen")
	} else if pending := s.describePendingWork(); pending != "" && c.Op != protocol.WaitInput.Spec {
		f.Notes = append(f.Notes, pending)
	}
	f.Reason = cmp.Or(f.Reason, protocol.ReasonTimedOut)
	return s.Fail(c, f)
}

// Fail adds the program's state and the screen to f, and returns it as an error.
func (s *Session) Fail(c *Call, f Failure) error {
	program := s.GetProgram()
	program.Ending = s.DescribeExit()
	f.Notes = append(f.Notes, s.input.undelivered)
	if name := s.FindUntrackedShell(); name != "" {
		f.Notes, f.Hints = append(f.Notes, "command tracking has lapsed: "+name+" sends no marks"), append(f.Hints, protocol.Hint{Code: protocol.HintUntrackedShell})
	}
	f.Notes = slices.DeleteFunc(f.Notes, func(note string) bool { return note == "" })
	lines := []string{f.Summary}
	addLine := func(label, text string) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	addLine("", f.Body)
	addLine("expected: ", f.Expected)
	addLine("seen:     ", f.Actual)
	for _, note := range f.Notes {
		addLine("note:     ", note)
	}
	for _, hint := range f.Hints {
		addLine("hint:     ", c.FormatHint(hint.Code, hint.Params...))
	}
	report := s.AnalyzeCrash()
	addLine("program:  ", program.String())
	addLine("crash:    ", s.Excerpt(report.Cause, maxCrashCauseBytes))
	addLine("\nIts last output, no longer on the screen:\n", s.getLostOutput(report))
	if f.Comparison == nil && f.Expected != "" {
		f.Comparison = &protocol.Comparison{Kind: c.Op.Name, Expected: f.Expected, Actual: f.Actual}
	}
	e := &protocol.Error{
		Kind: protocol.KindAssertion, Message: strings.Join(lines, "\n"), Hints: f.Hints,
		Details: &protocol.Details{
			Comparison: f.Comparison, Locator: f.Locator, Truncated: f.Truncated, Notes: f.Notes, Operation: c.GetOperationName(), Program: &program,
			Reason: f.Reason, SchemaVersion: 1, Summary: f.Summary,
		},
	}
	return e.WithScreen(snapshot.Box(s.Secrets.Stored.Screen(s.GetUnmaskedView())), c.Caller.GetDialect())
}

// DescribeExit returns the child's exit code and any signal, as in "130 (Interrupt)", or "".
func (s *Session) DescribeExit() string {
	switch status := s.ExitStatus(); {
	case status == nil:
		return ""
	case status.Signal != "":
		return fmt.Sprintf("%d (%s)", status.Code, status.Signal)
	default:
		return fmt.Sprint(status.Code)
	}
}

// Excerpt masks text, then shortens it for a message, so that no secret is cut in two.
func (s *Session) Excerpt(text string, maxBytes int) string {
	excerpt, _ := transcript.Shorten(s.Secrets.Stored.String(text), maxBytes)
	return excerpt
}

// DescribeUnmetState summarizes a wait for subject to reach state. Scripts match this wording.
func DescribeUnmetState(c *Call, err error, subject, state string) string {
	if errors.Is(err, terminal.ErrExited) {
		return fmt.Sprintf("session exited before %s became %s", subject, state)
	}
	return fmt.Sprintf("timed out after %s waiting for %s to be %s", FormatDuration(c.Timeout), subject, state)
}

// DescribeUnmetCall summarizes a wait whose message starts with its name.
func DescribeUnmetCall(c *Call, err error, name, reason string) string {
	if errors.Is(err, terminal.ErrExited) {
		return name + ": the session exited; " + reason
	}
	return fmt.Sprintf("%s: timed out after %dms; %s", name, c.Timeout.Milliseconds(), reason)
}

// FormatDuration returns whole seconds as "5s", and anything else as "250ms".
func FormatDuration(d time.Duration) string {
	if d%time.Second == 0 {
		return fmt.Sprintf("%ds", d/time.Second)
	}
	return fmt.Sprintf("%dms", d.Milliseconds())
}
