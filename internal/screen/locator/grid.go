package locator

import (
	"bytes"
	"cmp"
	"image"
	"iter"
	"slices"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/pane"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// grid is the part of a screen that one search covers. It numbers cells in
// reading order, from zero at the first row searched.
type grid struct {
	screen          emulator.Screen
	cols, top, rows int // top is the first row's number in the emulator

	haystacks []*haystack // the first built are current; the rest are spare buffers
	built     int
	found     []textmatch.Extent

	cells   []emulator.Cell // the row last asked for
	cellRow int

	stated StatedStyles
	layout *pane.Layout // nil until a scope needs it
	timer  *textmatch.Timer
}

// area is the cells from start up to end that lie in the columns from left up to right. It
// describes a match, the range between anchors, or a rectangle.
type area struct {
	start, end, left, right int
	pane                    *pane.Pane // if set, the cells that its popups hide are blank
}

func (a area) isEmpty() bool { return a.start >= a.end || a.left >= a.right }

func (a area) intersect(b area) area {
	return area{max(a.start, b.start), min(a.end, b.end), max(a.left, b.left), min(a.right, b.right), cmp.Or(a.pane, b.pane)}
}

// hit is a match. Its text is empty if it must be read from the cells.
type hit struct {
	area
	text    string
	isScope bool // it is a whole pane or line
}

func (g *grid) reset(s emulator.Screen, full bool) {
	state := s.State()
	g.screen, g.cols, g.top, g.rows = s, state.Cols, 0, state.Rows
	if full {
		g.top, g.rows = -state.History, state.History+state.Rows
	}
	g.built, g.cells, g.layout = 0, g.cells[:0], nil
}

func (g *grid) getFullArea() area { return area{end: g.rows * g.cols, right: g.cols} }

// toArea converts a rectangle of the live screen that lies in pane p, which may be nil.
func (g *grid) toArea(r image.Rectangle, p *pane.Pane) area {
	if p != nil && len(p.Popups) == 0 {
		p = nil
	}
	return area{(r.Min.Y - g.top) * g.cols, (r.Max.Y - g.top) * g.cols, r.Min.X, r.Max.X, p}
}

func (g *grid) getLayout() *pane.Layout {
	if g.layout == nil {
		g.layout = pane.Detect(g.screen)
	}
	return g.layout
}

// getVisibleCells returns a copy of the cells of one row, with those that the popups over p hide made blank.
func (g *grid) getVisibleCells(line image.Rectangle, p *pane.Pane) []emulator.Cell {
	return cropCells(blankPopups(slices.Clone(g.row(line.Min.Y)), line.Min.Y, p), line.Min.X, line.Max.X)
}

// blankPopups changes the cells of row y. p may be nil.
func blankPopups(cells []emulator.Cell, y int, p *pane.Pane) []emulator.Cell {
	for x := range cells {
		if p != nil && p.IsHidden(x, y) {
			replaceCell(cells, x, emulator.Blank())
		}
	}
	return cells
}

func (g *grid) hasText(line image.Rectangle, p *pane.Pane) bool {
	return slices.ContainsFunc(g.getVisibleCells(line, p), func(c emulator.Cell) bool { return pane.IsText(&c) })
}

// readText returns the text of an area, without trailing blanks.
func (g *grid) readText(a area) string {
	h := g.getHaystack(layout{a.left, a.right, false, a.pane})
	return string(bytes.TrimRight(h.text[h.getOffset(g, a.start, false):h.getOffset(g, a.end, true)], "\n"))
}

func clip(r *protocol.Region, cols, rows int) (x, y, w, h int) {
	x, y = min(max(r.X, 0), cols), min(max(r.Y, 0), rows)
	return x, y, min(max(r.W, 0), cols-x), min(max(r.H, 0), rows-y)
}

// spans yields the area row by row, with emulator row numbers.
func (g *grid) spans(a area) iter.Seq[protocol.Span] {
	return func(yield func(protocol.Span) bool) {
		for row := a.start / g.cols; row*g.cols < a.end; row++ {
			first := row * g.cols
			s := protocol.Span{Row: g.top + row, Start: max(a.start-first, a.left), End: min(a.end-first, a.right)}
			if s.Start < s.End && !yield(s) {
				return
			}
		}
	}
}

func (g *grid) contains(outer, inner area) bool {
	for s := range g.spans(inner) {
		if s.Start < outer.left || s.End > outer.right || outer.pane != nil && outer.pane.IsHidden(s.Start, s.Row) {
			return false
		}
	}
	return outer.start <= inner.start && inner.end <= outer.end
}

func (g *grid) run(s protocol.Span) hit {
	first := (s.Row - g.top) * g.cols
	return hit{area: area{start: first + s.Start, end: first + s.End, right: g.cols}}
}

// row returns the cells of emulator row y. They are valid until the next call.
func (g *grid) row(y int) []emulator.Cell {
	if len(g.cells) == 0 || g.cellRow != y {
		g.cells, g.cellRow = g.screen.AppendCells(g.cells[:0], y), y
	}
	return g.cells
}

func (g *grid) matches(hits []hit) []protocol.Match {
	matches := make([]protocol.Match, 0, len(hits))
	spans := make([]protocol.Span, 0, len(hits))
	for _, h := range hits {
		n := len(spans)
		for s := range g.spans(h.area) {
			spans = append(spans, s)
		}
		first, last := spans[n], spans[len(spans)-1]
		if h.isScope {
			h.text = g.readText(h.area)
		} else if h.text == "" {
			h.text = string(AppendCellText(nil, g.row(first.Row)[first.Start:first.End]))
		}
		matches = append(matches, protocol.Match{
			Start: protocol.Position{Column: first.Start, Row: first.Row},
			End:   protocol.Position{Column: last.End, Row: last.Row},
			Spans: slices.Clip(spans[n:]),
			Text:  h.text,
		})
	}
	return matches
}

// getCellText returns what a cell adds to its row's text.
func getCellText(c *emulator.Cell) string {
	if c.Kind == emulator.Filler {
		return ""
	}
	return c.Text
}

// AppendCellText appends the text that cells show, blanks included.
func AppendCellText(dst []byte, cells []emulator.Cell) []byte {
	for i := range cells {
		dst = append(dst, getCellText(&cells[i])...)
	}
	return dst
}

// cropCells returns the columns from left up to right, blanking any half of a
// wide character that is cut off from the other. It changes cells.
func cropCells(cells []emulator.Cell, left, right int) []emulator.Cell {
	cells = cells[left:right]
	if len(cells) == 0 {
		return cells
	}
	if first := &cells[0]; first.Kind == emulator.WideTail {
		first.Text, first.Kind = " ", emulator.Single
	}
	if last := &cells[len(cells)-1]; last.Kind == emulator.Wide {
		last.Text, last.Kind = " ", emulator.Single
	}
	return cells
}
