package locator

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/pane"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// Placeholder is what masked text reads as.
const Placeholder = "▒"

// Mask copies the live screen, without history, cropped to region (if not nil)
// and with the matches of masks hidden, in the title too. With neither masks
// nor a region it returns s. A region wholly off the screen leaves no cells.
//
// A match becomes one Placeholder in the default style however wide it is, so
// that a timer going from 9s to 10s changes nothing. The words after it close
// up, as far as the next gap of two blanks or box-drawing character; what lies
// beyond is taken for another column, and stays put. Text that grows to the
// left needs its leading blanks in the mask: ` *\d+s`.
func Mask(s emulator.Screen, masks []*textmatch.Pattern, region *protocol.Region) emulator.Screen {
	if len(masks) == 0 && region == nil {
		return s
	}
	v := crop(s, region)
	v.hideMatches(masks)
	return v
}

func (v *view) hideMatches(masks []*textmatch.Pattern) {
	if len(masks) == 0 || v.state.Cols == 0 || v.state.Rows == 0 {
		return
	}
	var g grid
	g.reset(v, false)
	var hits []hit
	for _, p := range masks {
		hits = g.appendText(hits, p, g.getFullArea(), true)
	}
	v.state.Title = MaskText(v.state.Title, masks)
	// From right to left, so that shifting cells moves no remaining match.
	for _, h := range slices.Backward(g.getRuns(hits)) {
		for span := range g.spans(h.area) {
			v.hide(span)
		}
	}
}

// MaskText replaces each match of masks with one Placeholder.
func MaskText(text string, masks []*textmatch.Pattern) string {
	for _, p := range masks {
		var masked strings.Builder
		offset := 0
		for _, match := range p.FindAllIndex([]byte(text)) {
			masked.WriteString(text[offset:max(match[0], offset)] + Placeholder)
			offset = match[1]
		}
		text = masked.String() + text[offset:]
	}
	return text
}

// view is a screen held as plain cells.
type view struct {
	state   emulator.State
	palette emulator.Palette
	rows    []emulator.Row
	cells   [][]emulator.Cell
}

func crop(s emulator.Screen, region *protocol.Region) *view {
	v := &view{state: s.State(), palette: *s.Palette()}
	cols := v.state.Cols
	x, y, w, h := 0, 0, cols, v.state.Rows
	if region != nil {
		x, y, w, h = clip(region, w, h)
	}
	v.state.Cols, v.state.Rows, v.state.History = w, h, 0
	cursor := &v.state.Cursor
	if cursor.X, cursor.Y = cursor.X-x, cursor.Y-y; cursor.X < 0 || cursor.X >= w || cursor.Y < 0 || cursor.Y >= h {
		*cursor = emulator.Cursor{}
	}
	cells := make([]emulator.Cell, 0, cols*h)
	for i := range h {
		row := s.Row(y + i)
		row.Wrapped, row.Narrow = row.Wrapped && w == cols, false
		cells = s.AppendCells(cells, y+i)
		v.rows, v.cells = append(v.rows, row), append(v.cells, cropCells(cells[i*cols:], x, x+w))
	}
	return v
}

// hide replaces a span with a Placeholder, and shifts the following cells left.
func (v *view) hide(s protocol.Span) {
	row, freed := v.cells[s.Row], s.End-s.Start-1
	stop := s.End
	for stop < len(row) && !startsGap(row[stop:]) {
		stop++
	}
	fill, lastMoved := emulator.Blank(), stop
	if stop < len(row) && row[stop].Text == " " {
		fill.Style, lastMoved = row[stop].Style, stop+1 // the cursor after a prompt's blank moves too
	}
	row[s.Start] = emulator.Cell{Text: Placeholder}
	copy(row[s.Start+1:], row[s.End:stop])
	for x := stop - freed; x < stop; x++ {
		row[x] = fill
	}
	if c := &v.state.Cursor; c.Y == s.Row && c.X > s.Start && c.X <= lastMoved {
		c.X = max(c.X-freed, s.Start)
	}
}

func startsGap(cells []emulator.Cell) bool {
	isBorder := func(c emulator.Cell) bool {
		r, _ := utf8.DecodeRuneInString(c.Text)
		return pane.IsDrawing(r) && c.Text != Placeholder
	}
	if cells[0].Text != " " {
		return isBorder(cells[0])
	}
	return len(cells) == 1 || cells[1].Text == " " || isBorder(cells[1])
}

func (v *view) State() emulator.State      { return v.state }
func (v *view) Palette() *emulator.Palette { return &v.palette }
func (v *view) Row(y int) emulator.Row     { return v.rows[y] }

func (v *view) AppendCells(dst []emulator.Cell, y int) []emulator.Cell {
	return append(dst, v.cells[y]...)
}

func (v *view) AppendText(dst []byte, y int) []byte {
	n := len(dst)
	dst = AppendCellText(dst, v.cells[y])
	if v.rows[y].Wrapped {
		return dst
	}
	return dst[:n+len(bytes.TrimRight(dst[n:], " "))]
}
