package svg

import (
	"cmp"
	"image"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/scene"
)

// row is one row of cells and its position.
type row struct {
	look.Grid
	cells       []scene.Cell
	top, bottom int
}

func (r *row) box(start, end int) image.Rectangle {
	return image.Rect(r.X(start), r.top, r.X(end), r.bottom)
}

// findRunEnd returns the first column after start whose cell is not alike.
func (r *row) findRunEnd(start int, isSameStyle func(*scene.Cell) bool) int {
	end := start + 1
	for end < len(r.cells) && isSameStyle(&r.cells[end]) {
		end++
	}
	return end
}

func (d *document) writeGrid(writeGrid look.Grid, rows [][]scene.Cell, background emulator.RGB) {
	d.printf(`<g font-size="%s">`+"\n", formatNumber(writeGrid.FontSize))
	for y, cells := range rows {
		r := &row{writeGrid, cells, writeGrid.Y(y), writeGrid.Y(y + 1)}
		d.writeBackgrounds(r, background)
		d.writeTextRuns(r)
		d.writeGeometry(r)
	}
	d.printf("</g>\n")
}

func (d *document) writeBackgrounds(r *row, plain emulator.RGB) {
	for x, end := 0, 0; x < len(r.cells); x = end {
		bg := r.cells[x].Bg
		end = r.findRunEnd(x, func(c *scene.Cell) bool { return c.Bg == bg })
		if bg != plain {
			d.writeRect(r.box(x, end), bg)
		}
	}
}

func (d *document) writeTextRuns(r *row) {
	for x, end := 0, 0; x < len(r.cells); x = end {
		first := &r.cells[x]
		end = x + 1
		if first.Text == "" {
			continue
		}
		if drawn := isGeometry(first); joinsRun(first.Text) {
			end = r.findRunEnd(x, func(c *scene.Cell) bool {
				return c.Text == "" || (c.Pen == first.Pen && joinsRun(c.Text) && isGeometry(c) == drawn)
			})
		}
		d.writeTextRun(r, x, end)
	}
}

// joinsRun reports whether a cluster can share a list of positions with others.
// Viewers disagree on how such a list counts anything but single UTF-16 units,
// and would reorder right-to-left letters, which a terminal does not.
func joinsRun(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && r <= 0xffff &&
		(r < utf8.RuneSelf || !unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko))
}

func (d *document) writeTextRun(r *row, start, end int) {
	last := end
	for r.cells[last-1].Text == "" {
		last--
	}
	if end < len(r.cells) { // a blank stays, so that copied words do not run together
		last = min(end, last+1)
	}
	var text strings.Builder
	text.Grow(last - start)
	positions := append(d.AvailableBuffer(), `<text x="`...)
	for x := start; x < last; x++ {
		c, position := &r.cells[x], r.X(x)
		if c.Wide { // about one em wide: centre it, and pass over its second half
			position += int(r.CellW - r.FontSize/2)
			x++
		}
		text.WriteString(cmp.Or(c.Text, " "))
		positions = append(strconv.AppendInt(positions, int64(position), 10), ' ')
	}
	_, _ = d.Write(positions[:len(positions)-1])

	first := &r.cells[start]
	d.printf(`" y="%d" fill="%s"`, r.top+r.Baseline(), first.Fg)
	if strings.Contains(text.String(), " ") { // Chromium does not inherit this
		d.printf(` xml:space="preserve"`)
	}
	if first.Bold {
		d.printf(` font-weight="bold"`)
	}
	if first.Italic {
		d.printf(` font-style="italic"`)
	}
	if family := d.look.Families[first.Face()]; family != d.look.Families[0] {
		d.printf(` font-family="%s"`, escape(family))
	}
	if isGeometry(first) { // drawn by geometry; this copy is for selecting and searching
		d.printf(` fill-opacity="0"`)
	}
	d.printf(">%s", escape(text.String()))
	if first.Blink {
		d.printf(`<animate attributeName="opacity" values="1;0.3" dur="1.2s" calcMode="discrete" repeatCount="indefinite"/>`)
	}
	d.printf("</text>\n")
}
