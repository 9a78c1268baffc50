package locator

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// DescribeNearestMiss explains in one line why a query that selects nothing came close
// to matching. It returns "" if nothing came close, or if the query matches.
// If an anchor is missing, it explains that anchor.
func (q *Query) DescribeNearestMiss(s emulator.Screen) (explanation string, hints []protocol.Hint) {
	g := grid{stated: q.grid.stated, timer: textmatch.NewTimer(time.Now())} // an explanation gets only the minimum time
	g.reset(s, q.full)
	hits, err := q.root.find(&g, g.getFullArea())
	missing := q.root
	if scopeError, ok := errors.AsType[*ScopeError](err); ok && scopeError.anchor != nil {
		missing = scopeError.anchor
	} else if err != nil || len(hits) > 0 {
		return "", nil
	}
	if explanation = missing.describeNearestMiss(&g, &hints); g.timer.GetError() != nil {
		return "", nil
	}
	return strings.ReplaceAll(explanation, "\n", `\n`), hints
}

// describeNearestMiss drops the stage's conditions one by one until something matches.
func (st *stage) describeNearestMiss(g *grid, hints *[]protocol.Hint) string {
	if hits, _ := st.findCandidates(g, g.getFullArea()); len(hits) > 0 && st.source.Nth != nil {
		return fmt.Sprintf("nth %d is past the last match, which is nth %d", *st.source.Nth, len(hits)-1)
	}
	for _, needed := range slices.Concat([]*stage{st.parent, st.after, st.before}, st.and) {
		if needed == nil {
			continue
		}
		if hits, err := needed.find(g, g.getFullArea()); err == nil && len(hits) == 0 {
			return strings.TrimSuffix(fmt.Sprintf("%s was not found; %s", needed, needed.describeNearestMiss(g, hints)), "; ")
		}
	}
	loose := *st
	if st.style != nil && (st.pattern != nil || st.parent != nil && st.getDirection() == "within" && !st.parent.isScopeOnly()) {
		loose.style = nil
		if hits, _ := loose.findCandidates(g, g.getFullArea()); len(hits) > 0 {
			return st.style.describeMiss(g, hits)
		}
	}
	loose.has, loose.hasNot = nil, nil
	if h, ok := loose.findFirstHit(g); ok {
		return g.locate(h) + ", but the filter on what it contains rules it out"
	}
	if !st.hasOwnSearch() {
		return ""
	}
	if st.source.Word {
		partial := *st.pattern
		partial.WholeWords, loose.pattern = false, &partial
		if h, ok := loose.findFirstHit(g); ok {
			return g.locate(h) + ", as part of a longer word"
		}
	}
	loose.scope = nil
	if h, ok := loose.findFirstHit(g); ok && st.scope.hasPaneScope() {
		return g.locate(h) + ", outside " + st.scope.String() + st.scope.describeLine(g)
	} else if ok {
		return g.locate(h) + ", outside the region"
	}
	loose.after, loose.before, loose.parent = nil, nil, nil
	if h, ok := loose.findFirstHit(g); ok {
		return g.locate(h) + ", but not " + st.describeScope()
	}
	if g.top == 0 {
		history := grid{stated: g.stated, timer: g.timer}
		history.reset(g.screen, true)
		if hits, _ := loose.findCandidates(&history, history.getFullArea()); len(hits) > 0 {
			*hints = protocol.HintSearchHistory.List()
			return history.locate(hits[len(hits)-1])
		}
	}
	if st.pattern == nil {
		return ""
	}
	if explanation := st.findNearestSpelling(g, hints); explanation != "" || st.scope.describeLine(g) == "" {
		return explanation
	}
	return "no match in " + st.scope.String() + st.scope.describeLine(g)
}

// describeLine quotes the scope's text if it is a line, and otherwise returns "".
func (sc *scope) describeLine(g *grid) string {
	if sc == nil || sc.Line == nil && !sc.Selected {
		return ""
	}
	bounds, p, err := sc.resolve(g)
	if err != nil {
		return ""
	}
	return ", which is '" + strings.TrimSpace(g.readText(g.toArea(bounds, p))) + "'"
}

// describeMiss describes the hit that comes closest to having the style. Of
// equally close hits it takes the last, as output follows the command that printed it.
func (f *styleFilter) describeMiss(g *grid, hits []hit) string {
	best, bestScore := hits[0], -1
	for _, h := range hits[max(len(hits)-maxStyleCandidates, 0):] {
		if score := f.getCloseness(g, h.area); score >= bestScore {
			best, bestScore = h, score
		}
	}
	style, x, _ := f.findMismatch(g, best.area)
	if bestScore >= partlyStyled {
		return fmt.Sprintf("%s, but column %d has %s; all of a match must have the style", g.locate(best), x, DescribeStyle(style))
	}
	return g.locate(best) + " with " + DescribeStyle(style)
}

const (
	maxStyleCandidates = 100
	partlyStyled       = 1 << 8 // above any count of properties
)

// getCloseness scores an area by its best cell: by having the whole style, then
// by the properties that it has, then by having any style at all.
func (f *styleFilter) getCloseness(g *grid, a area) (score int) {
	palette := g.screen.Palette()
	parts := []styleFilter{{fg: f.fg}, {bg: f.bg}, {underlineColor: f.underlineColor}, {underline: f.underline}, {checked: f.checked, set: f.set}}
	for s := range g.spans(a) {
		for _, c := range g.row(s.Row)[s.Start:s.End] {
			if strings.TrimSpace(c.Text) == "" {
				continue
			}
			if f.matchesStyle(&c.Style, palette) && f.matchesLink(&c.Style) {
				return partlyStyled
			}
			cellScore := 0
			for index := range parts {
				if parts[index].matchesStyle(&c.Style, palette) {
					cellScore += 2
				}
			}
			if c.Style != (emulator.Style{}) {
				cellScore++
			}
			score = max(score, cellScore)
		}
	}
	return score
}

func (st *stage) findFirstHit(g *grid) (hit, bool) {
	hits, _ := st.findCandidates(g, g.getFullArea())
	if len(hits) == 0 {
		return hit{}, false
	}
	return hits[0], true
}

// describeScope says where the stage's parent and anchors require a match to be.
func (st *stage) describeScope() string {
	var parts []string
	words := [...]string{st.getDirection(), "after", "before"}
	for i, other := range [...]*stage{st.parent, st.after, st.before} {
		if other != nil {
			parts = append(parts, words[i]+" "+other.formatOperand())
		}
	}
	return strings.Join(parts, " and ")
}

// findNearestSpelling looks for the text as the user may have meant it.
func (st *stage) findNearestSpelling(g *grid, hints *[]protocol.Hint) string {
	text, collapse := *st.source.Text, st.pattern.CollapsesSpace
	exact, spaced, other := text, text, regexp.QuoteMeta(text)
	otherReason, otherHint := ", if the text is taken literally", protocol.HintUseLiteral
	if !st.source.Regex {
		exact, spaced, other = other, regexp.QuoteMeta(strings.Join(strings.Fields(text), " ")), text
		otherReason, otherHint = ", if the text is taken as a pattern", protocol.HintUseRegex
	}
	for _, try := range []struct {
		expr     string
		collapse bool
		why      string
		hints    []protocol.Hint
	}{
		{"(?i)" + exact, collapse, ", in another case", nil},
		{spaced, true, ", with other spacing", protocol.HintNormalizeSpaces.List()},
		{"(?i)" + spaced, true, ", with other case and spacing", nil},
		{other, collapse, otherReason, otherHint.List()},
	} {
		p, err := textmatch.CompileWithSpacing(try.expr, true, try.collapse)
		if err != nil {
			continue
		}
		if h, ok := (&stage{pattern: p}).findFirstHit(g); ok {
			*hints = try.hints
			return g.locate(h) + try.why
		}
	}
	return ""
}

func (g *grid) locate(h hit) string {
	m := g.matches([]hit{h})[0]
	if m.Start.Row < 0 {
		return fmt.Sprintf("'%s' is in the scrollback, %d up from the top of the screen", m.Text, -m.Start.Row)
	}
	return fmt.Sprintf("'%s' is at row %d, column %d", m.Text, m.Start.Row, m.Start.Column)
}
