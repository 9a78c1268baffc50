package locator

import (
	"bytes"
	"slices"
	"sort"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/pane"
	"tuitest.example/tui-test/internal/screen/textmatch"
)

// haystack is the text of a grid's columns from left up to right, with the index that maps a byte
// offset back to its cell.
type haystack struct {
	layout
	text   []byte
	starts []int  // where each row begins in text, and last the length of text
	narrow []bool // for each row, whether bytes and columns are one to one
	ascii  bool   // all rows are narrow
	near   int    // the row last looked up: the next is usually close

	// For the one row that is not narrow and was last looked into, where each
	// column begins in the row's text, and last the length of that text.
	offsets    []int
	offsetsRow int
	cells      []emulator.Cell
}

type layout struct {
	left, right int
	padded      bool       // rows keep their trailing blanks
	pane        *pane.Pane // as in area
}

// getHaystack builds each layout at most once in a search.
func (g *grid) getHaystack(l layout) *haystack {
	for _, h := range g.haystacks[:g.built] {
		if h.layout == l {
			return h
		}
	}
	if g.built == len(g.haystacks) {
		g.haystacks = append(g.haystacks, new(haystack))
	}
	h := g.haystacks[g.built]
	g.built++
	h.build(g, l)
	return h
}

func (h *haystack) build(g *grid, l layout) {
	h.layout, h.ascii, h.near, h.offsetsRow = l, true, 0, -1
	h.starts = slices.Grow(h.starts[:0], g.rows+1)[:g.rows+1]
	h.narrow = slices.Grow(h.narrow[:0], g.rows)[:g.rows]
	text := slices.Grow(h.text[:0], g.rows*(min(l.right-l.left, typicalWidth)+1))
	cropped := l.right-l.left < g.cols || l.pane != nil
	for i := range g.rows {
		row, start := g.screen.Row(g.top+i), len(text)
		row.Narrow = row.Narrow && l.pane == nil
		h.starts[i], h.narrow[i], h.ascii = start, row.Narrow, h.ascii && row.Narrow
		if cropped || l.padded && !row.Wrapped {
			text = h.appendPadded(text, g, i)
		} else {
			text = g.screen.AppendText(text, g.top+i)
		}
		if row.Wrapped && !cropped {
			continue
		}
		if !l.padded {
			// The blanks may go back into a wrapped row above.
			for len(text) > 0 && text[len(text)-1] == ' ' {
				text = text[:len(text)-1]
			}
			for j := i; h.starts[j] > len(text); j-- {
				h.starts[j] = len(text)
			}
		}
		text = append(text, '\n')
	}
	h.text = bytes.TrimSuffix(text, []byte("\n"))
	h.starts[g.rows] = len(h.text)
}

// typicalWidth sizes the text up front; growing it would copy megabytes.
const typicalWidth = 100

// appendPadded appends exactly the haystack's columns of row i.
func (h *haystack) appendPadded(text []byte, g *grid, i int) []byte {
	if !h.narrow[i] {
		return AppendCellText(text, h.getRowCells(g, i))
	}
	start := len(text)
	text = g.screen.AppendText(text, g.top+i)
	for len(text) < start+h.right {
		text = append(text, ' ')
	}
	return append(text[:start], text[start+h.left:start+h.right]...)
}

func (h *haystack) getRowCells(g *grid, i int) []emulator.Cell {
	h.cells = g.screen.AppendCells(h.cells[:0], g.top+i)
	return cropCells(blankPopups(h.cells, g.top+i, h.pane), h.left, h.right)
}

func (h *haystack) getColumnOffsets(g *grid, i int) []int {
	if h.offsetsRow != i {
		h.offsets, h.offsetsRow = append(h.offsets[:0], 0), i
		cells, n := h.getRowCells(g, i), 0
		for x := range cells {
			n += len(getCellText(&cells[x]))
			h.offsets = append(h.offsets, n)
		}
	}
	return h.offsets
}

// getCellsAt returns the cells that draw the byte at offset: one, two for a wide
// character, or the rest of the row for a newline.
func (h *haystack) getCellsAt(g *grid, offset int) (start, end int) {
	i := h.getRowAt(offset)
	first, x := i*g.cols+h.left, offset-h.starts[i]
	start, end = x, x+1
	if !h.narrow[i] {
		offsets := h.getColumnOffsets(g, i)
		end = sort.SearchInts(offsets, x+1)
		start = end - 1
		if end < len(offsets) && h.cells[h.left+start].Kind == emulator.Wide {
			end++
		}
	}
	if h.text[offset] == '\n' {
		end = h.right - h.left
	}
	return first + start, first + end
}

func (h *haystack) getRowAt(offset int) int {
	for i := h.near; i < min(h.near+2, len(h.narrow)); i++ {
		if h.starts[i] <= offset && offset < h.starts[i+1] {
			h.near = i
			return i
		}
	}
	h.near = sort.SearchInts(h.starts, offset+1) - 1
	return h.near
}

// getOffset returns where the text from a cell onwards begins. With isEnd, a
// cell that starts a row stands for the end of the row before.
func (h *haystack) getOffset(g *grid, cell int, isEnd bool) int {
	i, x := cell/g.cols, cell%g.cols
	if isEnd && x == 0 {
		i, x = i-1, g.cols
	}
	x = min(max(x, h.left), h.right) - h.left
	if !h.narrow[i] {
		x = h.getColumnOffsets(g, i)[x]
	}
	end := h.starts[i+1]
	if end > h.starts[i] && h.text[end-1] == '\n' {
		end--
	}
	return min(h.starts[i]+x, end)
}

// appendText appends the matches of p in an area, at whose edges ^ and $ match too.
func (g *grid) appendText(hits []hit, p *textmatch.Pattern, in area, padded bool) []hit {
	h := g.getHaystack(layout{in.left, in.right, padded, in.pane})
	from, to := h.getOffset(g, in.start, false), h.getOffset(g, in.end, true)
	text := h.text[from:to]
	g.found = p.AppendScreenMatches(g.found[:0], text, padded, h.ascii, g.timer)
	hits = slices.Grow(hits, len(g.found))
	done, shown := in.start, ""
	for _, e := range g.found {
		a := in
		a.start, _ = h.getCellsAt(g, from+e.Start)
		_, a.end = h.getCellsAt(g, from+e.End-1)
		// Several matches may fall in one grapheme cluster, and a newline may have no cell.
		if a.start < done || a.end > in.end || a.start == a.end {
			continue
		}
		if matched := text[e.Start:e.End]; p.CollapsesSpace {
			shown = textmatch.CollapseSpace(matched)
		} else if shown != string(matched) {
			shown = string(matched)
		}
		hits, done = append(hits, hit{area: a, text: shown}), a.end
	}
	return hits
}
