package pane

import (
	"image"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
)

// line is one row of an area, with the cells that popups hide made blank.
type line struct {
	bounds image.Rectangle
	cells  []emulator.Cell
}

// IsText reports whether a cell shows something other than white space, a line or a block.
func IsText(cell *emulator.Cell) bool {
	r, size := utf8.DecodeRuneInString(cell.Text)
	return size > 0 && !unicode.IsSpace(r) && !IsDrawing(r)
}

// readLines returns the rows of an area that have text.
func (g *grid) readLines(area image.Rectangle, hidden []image.Rectangle) []line {
	var lines []line
	for y := area.Min.Y; y < area.Max.Y; y++ {
		l := line{image.Rect(area.Min.X, y, area.Max.X, y+1), g.getRow(y)[area.Min.X:area.Max.X]}
		if slices.ContainsFunc(hidden, l.bounds.Overlaps) {
			l.cells = slices.Clone(l.cells)
			for x := range l.cells {
				if containsPoint(hidden, image.Pt(area.Min.X+x, y)) {
					l.cells[x] = emulator.Blank()
				}
			}
		}
		for range l.textCells() {
			lines = append(lines, l)
			break
		}
	}
	return lines
}

func (l line) textCells() iter.Seq[*emulator.Cell] {
	return func(yield func(*emulator.Cell) bool) {
		for x := range l.cells {
			if IsText(&l.cells[x]) && !yield(&l.cells[x]) {
				return
			}
		}
	}
}

// countText returns how many of the line's text cells match, and how many there are.
func (l line) countText(matches StyleMatcher) (matchCount, textCount int) {
	for cell := range l.textCells() {
		if textCount++; matches(&cell.Style) {
			matchCount++
		}
	}
	return matchCount, textCount
}

// skipBlanks returns the index of the first cell from x on that is not a space.
func (l line) skipBlanks(x int) int {
	for x < len(l.cells) && l.cells[x].Text == " " {
		x++
	}
	return min(x, len(l.cells))
}

// hasAny reports whether cell x is one of characters.
func (l line) hasAny(x int, characters string) bool {
	return x < len(l.cells) && strings.ContainsAny(l.cells[x].Text, characters)
}
