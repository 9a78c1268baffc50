package semantic

import (
	"errors"
	"math"
	"slices"

	"tuitest.example/tui-test/protocol"
)

// ErrUnproven means that the program does not report click targets.
var ErrUnproven = errors.New("the program does not prove which node a click reaches; use keys, or click its text")

// getHitRuns returns the program's declared click targets. A node's bounds are not enough, because
// another node may cover it.
func (s *snapshot) getHitRuns() (runs []hitRun, known bool) {
	if s.HitGrid.isKnown() && s.HitGrid.Evidence.isAuthoritative() {
		return s.HitGrid.Value.Regions, true
	}
	for _, p := range s.Providers {
		if p.Status != "available" || !p.Evidence.isAuthoritative() {
			continue
		}
		if p.HitGrid != nil {
			return p.HitGrid.Regions, true
		}
		for _, region := range p.Regions {
			for _, span := range region.Spans {
				runs = append(runs, hitRun{rect{span.Row, span.From, span.To - span.From, 1}, region.Recipient})
			}
		}
	}
	return runs, runs != nil
}

// FindClickTarget returns the cell nearest to a node's centre at which a click reaches that node,
// and the run of such cells that contains it.
func (t *Tree) FindClickTarget(n *Node) (x int, run protocol.Span, err error) {
	switch {
	case t.Screen == nil || !t.hitsKnown:
		return 0, run, ErrUnproven
	case n.Is("disabled"):
		return 0, run, errors.New("it is disabled")
	case n.Is("hidden"):
		return 0, run, errors.New("it is not displayed")
	}
	size := t.Screen.State()
	within := rect{Width: size.Cols, Height: size.Rows}
	if n.clip != nil {
		within = within.intersect(*n.clip)
	}
	nearest, cover := math.MaxInt, ""
	for _, hit := range t.hits {
		r := hit.Rect.intersect(within)
		if r.isEmpty() {
			continue
		}
		if hit.Recipient != n.id {
			cover = hit.Recipient
			continue
		}
		column := min(max(n.centre.Column/2, r.Column), r.Column+r.Width-1)
		dx, dy := 2*column-n.centre.Column, 2*r.Row-n.centre.Row
		if d := max(dx, -dx) + max(dy, -dy); d < nearest {
			nearest, x, run = d, column, protocol.Span{Row: r.Row, Start: r.Column, End: r.Column + r.Width}
		}
	}
	if nearest < math.MaxInt {
		return x, run, nil
	}
	if i := slices.IndexFunc(t.Nodes, func(o *Node) bool { return o.id == cover }); i >= 0 && n.clip != nil {
		return 0, run, errors.New("a click there would reach " + t.Nodes[i].String())
	}
	return 0, run, errors.New("no cell of it takes clicks")
}
