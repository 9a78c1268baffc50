package search

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// earlierOutputBytes is how much past output is searched to explain a miss.
const earlierOutputBytes = 1 << 20

// DescribeFailure explains the last run of the query.
func (sr *Search) DescribeFailure(summary string) session.Failure {
	if f, ok := sr.describeNodeFailure(summary); ok {
		return f
	}
	f := session.Failure{Summary: summary, Expected: sr.String(), Reason: protocol.ReasonNoMatch}
	if errors.Is(sr.FindError, textmatch.ErrSearchTimeout) {
		f.Summary, f.Reason, f.Actual = cmp.Or(summary, "the search timed out"), protocol.ReasonTimedOut, sr.FindError.Error()
		return f
	}
	screen := sr.s.Secrets.Stored.Screen(sr.getScreen()) // as in Session.GetMessageScreen
	if _, ok := errors.AsType[*locator.ScopeError](sr.FindError); ok {
		return sr.describeUnresolvedScope(screen, summary)
	}
	if sr.nodes == nil {
		f.Locator, f.Truncated = sr.diagnoseStages()
	}
	if ambiguous, ok := errors.AsType[*locator.AmbiguousError](sr.FindError); ok {
		f.Summary, f.Reason, f.Hints = ambiguous.Error(), protocol.ReasonAmbiguous, protocol.HintSelectMatch.List()
		if ambiguous.Anchor != "" {
			f.Hints = protocol.HintSelectAnchor.List(ambiguous.Anchor)
		}
		f.Actual = sr.describePositions(ambiguous.Candidates)
		return f
	}
	if len(sr.Matches) > 0 {
		f.Actual, f.Notes = sr.describePositions(sr.Matches), []string{sr.rejection}
		return f
	}
	switch f.Actual, f.Hints = sr.query.DescribeNearestMiss(screen); {
	case f.Actual != "":
	case sr.GetRowOffset() > 0:
		f.Actual, f.Hints = "no match in the view, which is scrolled back", protocol.HintScrollToBottom.List()
	case sr.wasPrintedEarlier():
		f.Actual, f.Hints = "no match now, but the program printed that text earlier", protocol.HintSearchStream.List()
	default:
		f.Actual = "no match"
	}
	return f
}

func (sr *Search) describeUnresolvedScope(screen emulator.Screen, summary string) session.Failure {
	_, err := sr.query.Find(screen)
	f, ok := session.DescribeUnresolvedScope(err)
	if !ok { // masking changed the result
		f, _ = session.DescribeUnresolvedScope(sr.FindError)
		f.Actual = ""
	}
	if f.Actual == "" {
		f.Actual, f.Hints = sr.query.DescribeNearestMiss(screen)
	}
	f.Summary, f.Expected = strings.TrimPrefix(summary+": "+f.Summary, ": "), sr.String()
	return f
}

func (sr *Search) wasPrintedEarlier() bool {
	if sr.locator.Text == nil {
		return false
	}
	pattern, err := textmatch.Compile(*sr.locator.Text, sr.locator.Regex)
	if err != nil {
		return false
	}
	match, _ := pattern.FindIndexBefore([]byte(sr.s.GetStreamText(sr.s.Transcript.End(), earlierOutputBytes)), time.Now())
	return match != nil
}

func (sr *Search) describePositions(matches []protocol.Match) string {
	const maxListed = 5
	var parts []string
	for _, m := range sr.PrepareMatches(matches[:min(len(matches), maxListed)]) {
		parts = append(parts, fmt.Sprintf("%q at row %d, col %d", m.Text, m.Start.Row, m.Start.Column))
	}
	if len(matches) > maxListed {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", ")
}

// PrepareMatches converts matches, in place, to the form that callers get:
// masked, and with row 0 as the oldest row of history if the query reads that.
func (sr *Search) PrepareMatches(matches []protocol.Match) []protocol.Match {
	shift := sr.getReportedRowShift()
	for i := range matches {
		m := &matches[i]
		if m.Node == nil {
			m.Text = sr.getMaskedText(*m)
		}
		m.Start.Row, m.End.Row = m.Start.Row+shift, m.End.Row+shift
		for j := range m.Spans {
			m.Spans[j].Row += shift
		}
	}
	if matches == nil {
		return []protocol.Match{}
	}
	return matches
}

func (sr *Search) getReportedRowShift() int {
	if sr.IncludesHistory() {
		return sr.s.Emulator.State().History
	}
	return 0
}

// getMaskedText returns the text of m, masked if it overlaps a secret.
func (sr *Search) getMaskedText(m protocol.Match) string {
	if sr.s.Secrets.Declared == nil {
		return m.Text
	}
	screen := sr.getScreen()
	masked := sr.s.Secrets.Declared.Screen(screen)
	var text []byte
	overlapsSecret := false
	for _, span := range m.Spans {
		from, to := sr.rows.Read(screen, span.Row, masked, span.Row).FindChange(span.Start, span.End)
		overlapsSecret = overlapsSecret || from < to
		text = locator.AppendCellText(text, sr.rows.After[span.Start:span.End])
	}
	if overlapsSecret {
		return string(text)
	}
	return m.Text
}
