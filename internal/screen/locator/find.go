package locator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

const maxCandidates = 5

// AmbiguousError is the error for several matches where one was required.
type AmbiguousError struct {
	Query      string // the stage that has several matches, which may be an anchor
	Anchor     string // "after" or "before", if it is one
	Count      int
	Candidates []protocol.Match // the first few
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("expected %s to match once, but found %d matches", e.Query, e.Count)
}

// Find returns the selected matches in screen order. Its errors are *AmbiguousError,
// *ScopeError and ErrSearchTimeout. None of them means that the text is absent.
func (q *Query) Find(s emulator.Screen) ([]protocol.Match, error) {
	g := &q.grid
	g.reset(s, q.full)
	g.timer = textmatch.NewTimer(q.deadline)
	hits, err := q.root.find(g, g.getFullArea())
	if err = cmp.Or(g.timer.GetError(), err); err != nil {
		return nil, err
	}
	return g.matches(hits), nil
}

// GetMiddleCell returns the cell to click for a match: of its n cells, number n/2.
func GetMiddleCell(m protocol.Match) (x, y int) {
	n := 0
	for _, s := range m.Spans {
		n += s.End - s.Start
	}
	n /= 2
	for _, s := range m.Spans {
		if n < s.End-s.Start {
			return s.Start + n, s.Row
		}
		n -= s.End - s.Start
	}
	return m.Start.Column, m.Start.Row
}

// find returns the stage's selected hits inside scope.
func (st *stage) find(g *grid, scope area) ([]hit, error) {
	hits, err := st.findCandidates(g, scope)
	if err != nil || len(hits) == 0 {
		return nil, err
	}
	switch l := &st.source; {
	case l.Nth != nil && *l.Nth >= len(hits):
		return nil, nil
	case l.Nth != nil:
		return hits[*l.Nth:][:1], nil
	case l.Match == "first":
		return hits[:1], nil
	case l.Match == "last":
		return hits[len(hits)-1:], nil
	case l.Match == "unique" && len(hits) > 1:
		return nil, st.newAmbiguousError(g, hits)
	}
	return hits, nil
}

func (st *stage) newAmbiguousError(g *grid, hits []hit) error {
	return &AmbiguousError{Query: st.String(), Count: len(hits), Candidates: g.matches(hits[:min(len(hits), maxCandidates)])}
}

// findCandidates returns the stage's hits inside scope, before selection.
func (st *stage) findCandidates(g *grid, scope area) ([]hit, error) {
	bounds, err := st.getBounds(g, scope)
	if err != nil || bounds.isEmpty() {
		return nil, err
	}
	var hits []hit
	switch {
	case st.isScopeOnly():
		if len(slices.Collect(g.spans(bounds))) > 0 {
			hits = []hit{{area: bounds, isScope: true}}
		}
	case st.parent == nil:
		hits = st.search(g, nil, bounds)
	default:
		parents, err := st.parent.find(g, scope)
		if err != nil {
			return nil, err
		}
		if len(parents) == 0 && st.hasOwnSearch() && st.getDirection() != "within" {
			return nil, st.parent.newMissingAnchorError()
		}
		hits = st.searchFrom(g, parents, bounds)
	}
	if hits, err = st.combine(g, hits, bounds); err != nil {
		return nil, err
	}
	if hits, err = keepContaining(g, hits, st.has, true); err != nil {
		return nil, err
	}
	return keepContaining(g, hits, st.hasNot, false)
}

// getBounds narrows scope to the stage's pane, region, line and anchors.
func (st *stage) getBounds(g *grid, scope area) (area, error) {
	if st.scope != nil {
		rectangle, p, err := st.scope.resolve(g)
		if err != nil {
			return area{}, err
		}
		scope = scope.intersect(g.toArea(rectangle, p))
	}
	after, err := st.after.resolveAnchor(g, scope, "after")
	if err != nil {
		return area{}, err
	}
	before, err := st.before.resolveAnchor(g, scope, "before")
	if err != nil {
		return area{}, err
	}
	if after != nil && before != nil && before.start < after.end {
		return area{}, &ScopeError{
			Summary: fmt.Sprintf("the anchor %s does not precede the anchor %s", st.after, st.before),
			Actual:  g.locate(*after) + ", and " + g.locate(*before),
		}
	}
	if after != nil {
		scope.start = after.end
	}
	if before != nil {
		scope.end = before.start
	}
	return scope, nil
}

func (st *stage) resolveAnchor(g *grid, scope area, side string) (*hit, error) {
	if st == nil {
		return nil, nil
	}
	hits, err := st.find(g, scope)
	if len(hits) == 1 {
		return &hits[0], nil
	}
	if len(hits) > 1 {
		err = st.newAmbiguousError(g, hits)
	} else if err == nil {
		err = st.newMissingAnchorError()
	}
	if ambiguous, ok := errors.AsType[*AmbiguousError](err); ok {
		ambiguous.Anchor = side
	}
	return nil, err
}

func (st *stage) newMissingAnchorError() error {
	return &ScopeError{Summary: fmt.Sprintf("the anchor %s was not found", st), anchor: st}
}

// search appends the hits of the stage's own text or style.
func (st *stage) search(g *grid, hits []hit, in area) []hit {
	switch {
	case in.isEmpty():
	case st.pattern != nil:
		n := len(hits)
		hits = g.appendText(hits, st.pattern, in, st.pattern.EndsInBlank)
		if st.style != nil {
			kept := slices.DeleteFunc(hits[n:], func(h hit) bool { return !st.style.covers(g, h.area) })
			hits = hits[:n+len(kept)]
		}
	case st.style != nil:
		hits = st.style.appendRuns(hits, g, in)
	}
	return hits
}

// searchFrom searches relative to each parent. After a parent, the search
// stops at the next one, and likewise before, so no cell is searched twice.
func (st *stage) searchFrom(g *grid, parents []hit, bounds area) []hit {
	direction := st.getDirection()
	if !st.hasOwnSearch() || st.pattern == nil && direction == "within" && !st.parent.isScopeOnly() {
		return slices.DeleteFunc(parents, func(p hit) bool {
			return !g.contains(bounds, p.area) || st.style != nil && !st.style.covers(g, p.area)
		})
	}
	var hits []hit
	for i, p := range parents {
		in := bounds
		switch direction {
		case "within":
			in = p.area
		case "after":
			in.start = p.end
			if i+1 < len(parents) {
				in.end = parents[i+1].start
			}
		case "before":
			in.end = p.start
			if i > 0 {
				in.start = parents[i-1].end
			}
		}
		hits = st.search(g, hits, in.intersect(bounds))
	}
	return hits
}

// combine applies And and Or, which work on cells and leave runs within rows.
func (st *stage) combine(g *grid, hits []hit, bounds area) ([]hit, error) {
	if len(st.and)+len(st.or) == 0 {
		return hits, nil
	}
	hits = g.getRuns(hits)
	var unresolved error // an alternative's scope matters only if no other alternative matches
	for i, other := range slices.Concat(st.and, st.or) {
		operandHits, err := other.find(g, bounds)
		if _, ok := errors.AsType[*ScopeError](err); ok && i >= len(st.and) {
			unresolved = err
		} else if err != nil {
			return nil, err
		}
		isFirst := i == 0 && !st.hasOwnSearch() && st.parent == nil
		if i < len(st.and) && !isFirst {
			hits = intersectRuns(hits, g.getRuns(operandHits))
		} else {
			hits = g.getRuns(append(hits, operandHits...))
		}
	}
	if len(hits) == 0 {
		return nil, unresolved
	}
	return hits, nil
}

// getRuns regroups the cells of hits into maximal runs within one row.
func (g *grid) getRuns(hits []hit) []hit {
	var spans []hit
	for _, h := range hits {
		for s := range g.spans(h.area) {
			spans = append(spans, g.run(s))
		}
	}
	slices.SortFunc(spans, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	runs := spans[:0]
	for _, s := range spans {
		if last := len(runs) - 1; last >= 0 && s.start <= runs[last].end && s.start/g.cols == runs[last].start/g.cols {
			runs[last].end = max(runs[last].end, s.end)
		} else {
			runs = append(runs, s)
		}
	}
	return runs
}

func intersectRuns(a, b []hit) []hit {
	var both []hit
	for len(a) > 0 && len(b) > 0 {
		if common := a[0].intersect(b[0].area); !common.isEmpty() {
			both = append(both, hit{area: common})
		}
		if a[0].end < b[0].end {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}

// keepContaining keeps the hits for which the presence of inner equals expected.
func keepContaining(g *grid, hits []hit, inner *stage, expected bool) ([]hit, error) {
	if inner == nil {
		return hits, nil
	}
	kept := hits[:0]
	for _, h := range hits {
		found, err := inner.find(g, h.area)
		// Each hit is searched on its own, so most do not contain the anchor.
		if scopeError, ok := errors.AsType[*ScopeError](err); err != nil && (!ok || scopeError.anchor == nil) {
			return nil, err
		}
		if len(found) > 0 == expected {
			kept = append(kept, h)
		}
	}
	return kept, nil
}

// FindSpans returns the cells that p matches on a screen and in its history.
func FindSpans(s emulator.Screen, p *textmatch.Pattern) []protocol.Span {
	var g grid
	g.reset(s, true)
	var spans []protocol.Span
	for _, h := range g.appendText(nil, p, g.getFullArea(), p.EndsInBlank) {
		spans = slices.AppendSeq(spans, g.spans(h.area))
	}
	return spans
}
