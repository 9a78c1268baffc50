// Package search runs a locator against a session. It decides whether a match
// counts: whether it is new, old, or only the echo of a command line.
package search

import (
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// Search is a query, and the result of its last run.
type Search struct {
	OnlyNew     bool // only text drawn since the last input counts
	IncludeEcho bool // the echo of a command line counts

	Matches []protocol.Match
	// FindError is set when the query is ambiguous, its anchor, pane or line is
	// unresolved, or it timed out. Matches is then empty, which proves no absence.
	FindError error
	Result    protocol.AssertionResult

	s       *session.Session
	query   *locator.Query // nil if the search is for nodes alone
	nodes   *nodeSearch    // nil if it is for text alone
	locator protocol.Locator

	rejection string // why Matches did not count
	rows      diff.RowPair
}

// New compiles a query. With unique, it must select a single match.
func New(s *session.Session, c *session.Call, q *protocol.Query, unique bool) (*Search, error) {
	l, err := locator.FromQuery(q)
	if err != nil {
		return nil, err
	}
	if unique && l.Nth == nil && (l.Match == "" || l.Match == "any") {
		l.Match = "unique"
	}
	nodes, text, err := splitNodeStages(l)
	if text == nil || err != nil {
		return &Search{s: s, nodes: nodes}, err
	}
	query, err := locator.Compile(*text)
	if err != nil {
		return nil, protocol.AsUsage(err)
	}
	query.SetStatedStyles(s.Plan.StatedStyles)
	query.SetDeadline(time.Now().Add(c.Timeout))
	return &Search{s: s, query: query, nodes: nodes, locator: *text}, query.CheckBounds(s.Emulator)
}

func (sr *Search) String() string {
	switch {
	case sr.nodes == nil:
		return sr.query.String()
	case sr.nodes.containsText:
		return sr.query.String() + " within " + sr.nodes.query.String()
	}
	return sr.nodes.query.String()
}

// IncludesHistory reports whether the query reads the history too.
func (sr *Search) IncludesHistory() bool { return sr.nodes == nil && sr.query.IncludesHistory() }

// getScreen returns the view, unless the query reads the history or nodes.
func (sr *Search) getScreen() emulator.Screen {
	if sr.GetRowOffset() == 0 {
		return sr.s.Emulator
	}
	return sr.s.GetUnmaskedView()
}

// GetRowOffset returns how far the rows of Matches lie above those of the live screen.
func (sr *Search) GetRowOffset() int {
	if sr.IncludesHistory() || sr.nodes != nil {
		return 0
	}
	return sr.s.GetViewOffset()
}

// Find runs the query once.
func (sr *Search) Find() {
	if sr.rejection = ""; sr.nodes != nil {
		sr.findNodes()
	} else {
		sr.Matches, sr.FindError = sr.query.Find(sr.getScreen())
	}
}

// WaitUntilPresent fails with summary unless IsPresent holds within the call's timeout.
func (sr *Search) WaitUntilPresent(c *session.Call, summary string) error {
	return sr.s.Explain(c, sr.s.WaitUntil(c, c.Timeout, sr.IsPresent), func() session.Failure { return sr.DescribeFailure(summary) })
}

// IsPresent is the condition that the last input drew the text, or that the text
// remains after the program has reacted to that input.
func (sr *Search) IsPresent(o *probe.Observation) (bool, error) {
	s, in := sr.s, &sr.s.Settle.Input
	if sr.Find(); len(sr.Matches) == 0 {
		return false, sr.checkUnsatisfiable(o)
	}
	if sr.IsForNodes() {
		return sr.areNodesPresent(o), nil
	}
	oldCount, echoCount := 0, 0
	for _, m := range slices.Backward(sr.Matches) {
		switch {
		case !sr.IncludeEcho && s.Prompt.IsEcho(s, sr.getScreen(), m):
			if !sr.OnlyNew || sr.wasDrawnSince(in.ScreenBeforeCall, m) {
				echoCount++
			}
		case sr.wasDrawnSince(in.ScreenBeforeWrite, m) && !sr.wasAtSamePosition(in.ScreenBeforeWrite, m):
			return true, nil
		case !sr.OnlyNew:
			oldCount++
		case sr.wasDrawnSince(in.ScreenBeforeCall, m):
			return true, nil
		}
	}
	switch {
	case oldCount > 0:
		return sr.GetRowOffset() > 0 || s.CanTrustScreen(o, &sr.Result.Warnings), nil // history does not react
	case echoCount == 0:
		sr.rejection = "the text is there, but was drawn before the last input"
		return false, nil
	}
	s.Prompt.PollTypeAhead(o)
	sr.rejection = "the text is only in the command line that was typed, not in its output"
	return false, nil
}

// IsAbsent is the condition that the text is missing after the program has
// reacted. Text can also be missing for the instant between an erase and a redraw.
func (sr *Search) IsAbsent(o *probe.Observation) (bool, error) {
	s, in := sr.s, &sr.s.Settle.Input
	if sr.Find(); sr.nodes != nil {
		return sr.areNodesAbsent(o)
	}
	if sr.OnlyNew {
		sr.Matches = slices.DeleteFunc(sr.Matches, func(m protocol.Match) bool { return !sr.wasDrawnSince(in.ScreenBeforeCall, m) })
	}
	if len(sr.Matches) > 0 || sr.FindError != nil {
		return false, sr.checkUnsatisfiable(o)
	}
	if earlier, _ := sr.query.Find(in.ScreenBeforeWrite); len(earlier) > 0 && !sr.OnlyNew {
		return s.HasStoppedDrawing(o), nil
	}
	return s.CanTrustAbsence(o, &sr.Result.Warnings), nil
}

// wasDrawnSince reports whether any cell of m differs from what its row held on
// an earlier screen, wherever that row has scrolled to.
func (sr *Search) wasDrawnSince(earlier emulator.Screen, m protocol.Match) bool {
	live, earlierState := sr.s.Emulator, earlier.State()
	return slices.ContainsFunc(m.Spans, func(span protocol.Span) bool {
		span.Row -= sr.GetRowOffset()
		row := live.Row(span.Row)
		for y := range earlierState.Rows {
			if earlierRow := earlier.Row(y); earlierRow.ID == row.ID {
				return earlierRow.Version != row.Version && sr.spanDiffers(earlier, y, span)
			}
		}
		return row.Version > earlierState.Feeds && (span.Row >= 0 || live.State().Scrolled+int64(span.Row) >= earlierState.Scrolled)
	})
}

// wasAtSamePosition reports whether an earlier screen had the same cells there,
// as it does when a program erases the screen and redraws it.
func (sr *Search) wasAtSamePosition(earlier emulator.Screen, m protocol.Match) bool {
	earlierState := earlier.State()
	return earlierState.Scrolled == sr.s.Emulator.State().Scrolled && !slices.ContainsFunc(m.Spans, func(span protocol.Span) bool {
		span.Row -= sr.GetRowOffset()
		return span.Row < 0 || span.Row >= earlierState.Rows || sr.spanDiffers(earlier, span.Row, span)
	})
}

func (sr *Search) spanDiffers(earlier emulator.Screen, y int, span protocol.Span) bool {
	from, to := sr.rows.Read(earlier, y, sr.s.Emulator, span.Row).FindChange(span.Start, span.End)
	return from < to
}
