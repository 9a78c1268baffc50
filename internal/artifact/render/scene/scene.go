// Package scene converts a terminal's screen to cells with resolved colours, attributes,
// highlights and cursor. It is independent of pixels and file formats.
package scene

import (
	"cmp"
	"fmt"
	"slices"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// Scene is an immutable capture of a terminal.
type Scene struct {
	Cols       int
	Rows       [][]Cell // each without its trailing blanks
	Title      string   // as the title bar shows it
	Background emulator.RGB
	Pointer    Pointer
	// BlinkingCursor is the cursor if it is in view and blinks, with Y as an index of Rows.
	BlinkingCursor emulator.Cursor

	rowWithoutCursor []Cell // the row of BlinkingCursor, in its hidden phase
}

// Cell is one column of one row.
type Cell struct {
	Text string // empty for a blank, hidden text, or a wide character's second half
	Wide bool
	Pen
	Bg     emulator.RGB
	Marks  Marks
	Line   emulator.RGB // the colour of the underline, if there is one
	Cursor emulator.RGB // the colour of the cursor mark, if there is one
}

// Pen is the colour and font face of text.
type Pen struct {
	Fg                  emulator.RGB
	Bold, Italic, Blink bool
}

// Face numbers the pen's font: regular, bold, italic or bold italic.
func (p Pen) Face() int {
	face := 0
	if p.Bold {
		face++
	}
	if p.Italic {
		face += 2
	}
	return face
}

// Marks is a set of lines drawn across a cell.
type Marks uint16

// The marks, in drawing order. The underlines are in the order of emulator.Underline.
const (
	Underline Marks = 1 << iota
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
	Strike
	Overline
	CursorUnderline
	CursorBar
)

// Each yields the marks one at a time.
func (m Marks) Each(yield func(Marks) bool) {
	for m != 0 && yield(m&-m) {
		m &= m - 1
	}
}

// MarkColor is the colour of one of the cell's marks.
func (c *Cell) MarkColor(mark Marks) emulator.RGB {
	switch {
	case mark < Strike:
		return c.Line
	case mark >= CursorUnderline:
		return c.Cursor
	}
	return c.Fg
}

// View says which rows to capture. The zero value is the live screen.
type View struct {
	Full       bool            // all of the history as well
	Highlights []protocol.Span // in the screen's own rows
	Untitled   string          // the title of a terminal that has none
	// ScrollOffset is how many rows above the live screen the view starts.
	ScrollOffset int
	Overlay      Overlay
}

// Capture copies the screen, which must not change meanwhile.
func Capture(screen emulator.Screen, view View) *Scene {
	state := screen.State()
	top, height := -min(view.ScrollOffset, state.History), state.Rows
	if view.Full {
		top, height = -state.History, state.History+state.Rows
	}
	palette := *screen.Palette()
	if state.Modes.ReverseVideo {
		palette.Foreground, palette.Background = palette.Background, palette.Foreground
	}
	highlights := map[int][]protocol.Span{}
	for _, span := range view.Highlights {
		highlights[span.Row] = append(highlights[span.Row], span)
	}

	s := &Scene{Cols: state.Cols, Rows: make([][]Cell, height), Title: formatTitle(state, view), Background: palette.Background, Pointer: view.Overlay.Pointer}
	var cells []emulator.Cell
	row := make([]Cell, state.Cols)
	for i := range s.Rows {
		y := top + i
		cells = screen.AppendCells(cells[:0], y)
		for x := range cells {
			if x > 0 && cells[x].Style == cells[x-1].Style && cells[x].Kind == cells[x-1].Kind {
				row[x] = row[x-1]
				row[x].Text = getVisibleText(&cells[x])
			} else {
				row[x] = Resolve(&cells[x], &palette)
			}
		}
		for _, span := range highlights[y] {
			applyHighlight(row, span)
		}
		if state.Cursor.Visible && state.Cursor.Y == y {
			if state.Cursor.Blink {
				s.BlinkingCursor, s.rowWithoutCursor = state.Cursor, s.trimRow(slices.Clone(row))
				s.BlinkingCursor.Y = i
			}
			drawCursor(row, state.Cursor, palette.Cursor)
		}
		s.Rows[i] = s.trimRow(row)
	}
	if view.Overlay.KeyRow {
		s.Rows = append(s.Rows, s.layOutKeys(view.Overlay.Keys, palette.Foreground))
	}
	return s
}

// HideCursor returns a copy of a scene that has a BlinkingCursor, in its hidden phase.
func (s *Scene) HideCursor() *Scene {
	hidden := *s
	hidden.Rows = slices.Clone(s.Rows)
	hidden.Rows[s.BlinkingCursor.Y] = s.rowWithoutCursor
	return &hidden
}

// Equal reports whether two scenes look the same.
func (s *Scene) Equal(o *Scene) bool {
	return s.Cols == o.Cols && s.Title == o.Title && s.Background == o.Background &&
		s.Pointer == o.Pointer && s.BlinkingCursor == o.BlinkingCursor && slices.EqualFunc(s.Rows, o.Rows, slices.Equal)
}

// Blank is a cell with nothing to draw.
func (s *Scene) Blank() Cell { return Cell{Bg: s.Background} }

// trimRow copies a row without its trailing blanks. It clears the pens of blanks,
// so that cells which look the same are equal.
func (s *Scene) trimRow(row []Cell) []Cell {
	end := 0
	for x := range row {
		c := &row[x]
		if c.Text == "" && c.Marks == 0 {
			*c = Cell{Bg: c.Bg}
			if c.Bg == s.Background {
				continue
			}
		}
		end = x + 1
	}
	return slices.Clone(row[:end])
}

func formatTitle(state emulator.State, view View) string {
	name := cmp.Or(state.Title, view.Untitled, "tui-test capture")
	return cmp.Or(view.Overlay.Title, fmt.Sprintf("%s - %dx%d", name, state.Cols, state.Rows))
}

// Resolve computes the colours and marks of a cell.
func Resolve(c *emulator.Cell, p *emulator.Palette) Cell {
	has := func(a emulator.Attr) bool { return c.Attrs&a != 0 }
	fg, bg := p.Resolve(c.Fg, p.Foreground), p.Resolve(c.Bg, p.Background)
	if c.Bg == 0 || c.Bg == emulator.Indexed(0) {
		fg = getLegibleColor(c.Fg, fg, bg)
	}
	if has(emulator.Inverse) {
		fg, bg = bg, fg
	}
	if has(emulator.Dim) {
		fg = Mix(bg, fg, 0.6)
	}
	out := Cell{
		Text: getVisibleText(c),
		Pen:  Pen{Fg: fg, Bold: has(emulator.Bold), Italic: has(emulator.Italic), Blink: has(emulator.Blink)},
		Bg:   bg,
		Wide: c.Kind == emulator.Wide,
	}
	if has(emulator.Hidden) {
		return out
	}
	underline := c.Underline
	if underline == emulator.UnderlineNone && c.Link != nil {
		underline = emulator.UnderlineDotted
	}
	if underline != emulator.UnderlineNone {
		out.Marks, out.Line = Underline<<(underline-1), p.Resolve(c.UnderlineColor, fg)
	}
	if has(emulator.Strike) {
		out.Marks |= Strike
	}
	if has(emulator.Overline) {
		out.Marks |= Overline
	}
	return out
}

func getVisibleText(c *emulator.Cell) string {
	if c.Text == " " || c.Attrs&emulator.Hidden != 0 {
		return ""
	}
	return c.Text
}

func applyHighlight(row []Cell, span protocol.Span) {
	for x := max(span.Start, 0); x < min(span.End, len(row)); x++ {
		c := &row[x]
		c.Fg, c.Line, c.Bg = emulator.RGB{}, emulator.RGB{}, emulator.RGB{R: 0xff, G: 0xd8, B: 0x4d}
	}
}

func drawCursor(row []Cell, cursor emulator.Cursor, color emulator.RGB) {
	start, end := cursor.X, cursor.X+1
	if start > 0 && row[start-1].Wide {
		start--
	} else if row[start].Wide && end < len(row) {
		end++
	}
	for x := start; x < end; x++ {
		switch c := &row[x]; {
		case cursor.Shape == emulator.CursorBlock:
			c.Fg, c.Line, c.Bg = c.Bg, c.Bg, color
			if c.Fg == color { // on inverse text the character would vanish
				c.Fg = GetContrastingColor(color)
			}
		case cursor.Shape == emulator.CursorUnderline:
			c.Marks, c.Cursor = c.Marks|CursorUnderline, color
		case x == start:
			c.Marks, c.Cursor = c.Marks|CursorBar, color
		}
	}
}
