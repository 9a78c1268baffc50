package pane

import (
	"image"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
)

// grid is a screen with each cell classified as a glyph.
type grid struct {
	screen  emulator.Screen
	bounds  image.Rectangle
	glyphs  []glyph
	corners []image.Point // the cells with a vertical and a horizontal arm, in reading order

	rowCells [][]emulator.Cell // filled on demand: most rows are never needed with their styles
}

func newGrid(screen emulator.Screen) *grid {
	state := screen.State()
	g := &grid{
		screen: screen, bounds: image.Rect(0, 0, state.Cols, state.Rows),
		glyphs: make([]glyph, state.Cols*state.Rows), rowCells: make([][]emulator.Cell, state.Rows),
	}
	var asciiGlyphs [utf8.RuneSelf]glyph
	for c := range asciiGlyphs {
		asciiGlyphs[c] = classifyASCII(byte(c))
	}
	var text []byte
	var cells []emulator.Cell
	for y := range state.Rows {
		row := g.glyphs[y*state.Cols:][:state.Cols]
		if text = screen.AppendText(text[:0], y); !classifyText(row, text, &asciiGlyphs) {
			cells = screen.AppendCells(cells[:0], y)
			classifyCells(row, cells)
		}
		for x, value := range row {
			if value&armsVertical != 0 && value&armsHorizontal != 0 {
				g.corners = append(g.corners, image.Pt(x, y))
			}
		}
	}
	g.trimASCIICorners()
	return g
}

// classifyText fills row from its text, which is much faster than reading its
// cells. It reports false if a character may not be exactly one cell wide.
func classifyText(row []glyph, text []byte, asciiGlyphs *[utf8.RuneSelf]glyph) bool {
	var previous rune
	for x, offset := 0, 0; offset < len(text); x++ {
		if x == len(row) {
			return false
		}
		if c := text[offset]; c < utf8.RuneSelf {
			row[x] = asciiGlyphs[c]
			offset++
			continue
		}
		if isBraille := text[offset] == 0xe2 && offset+2 < len(text) && text[offset+1]&^3 == 0xa0; isBraille { // fills whole charts
			row[x] = classText
			offset += 3
			continue
		}
		r, size := utf8.DecodeRune(text[offset:])
		if r != previous && !IsDrawing(r) && !isOneCell(r) {
			return false
		}
		row[x], previous = classifyRune(r), r
		offset += size
	}
	return true
}

// isOneCell reports whether r is a narrow letter or symbol that never joins the character before it.
func isOneCell(r rune) bool {
	isLetter, isSymbol := '®' <= r && r <= 'ӿ', '‐' <= r && r <= '⯿' || 0xe000 <= r && r <= 0xf8ff
	return r == '\u00a0' || (isLetter || isSymbol) && displaywidth.Rune(r) == 1
}

func classifyCells(row []glyph, cells []emulator.Cell) {
	for x := range row {
		r, _ := utf8.DecodeRuneInString(cells[x].Text)
		row[x] = classifyRune(r)
	}
}

// at returns the glyph of a cell, which is blank outside the screen.
func (g *grid) at(p image.Point) glyph {
	if !p.In(g.bounds) {
		return classBlank
	}
	return g.glyphs[p.Y*g.bounds.Max.X+p.X]
}

func (g *grid) getRow(y int) []emulator.Cell {
	if g.rowCells[y] == nil {
		g.rowCells[y] = g.screen.AppendCells(nil, y)
	}
	return g.rowCells[y]
}

// direction is one step along a row or column, with the arms that point along and against it.
type direction struct {
	step              image.Point
	forward, backward glyph
}

var (
	up    = direction{image.Point{0, -1}, armUp, armDown}
	down  = direction{image.Point{0, 1}, armDown, armUp}
	left  = direction{image.Point{-1, 0}, armLeft, armRight}
	right = direction{image.Point{1, 0}, armRight, armLeft}
)

// isConnected reports whether a line leads from the cell at p to the next cell in direction d.
func (g *grid) isConnected(p image.Point, d direction) bool {
	this, next := g.at(p), g.at(p.Add(d.step))
	return this.hasArms(d.forward) && next.hasArms(d.backward) && this.class() == next.class()
}
