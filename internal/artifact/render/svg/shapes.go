package svg

import (
	"fmt"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/glyph"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/artifact/render/shape"
)

// shapeKey names a character or a mark at one size.
type shapeKey struct {
	text string
	mark scene.Marks
	cell shape.Cell
}

// definition is a shape that the document defines once and uses by its id.
type definition struct {
	shape.Shape
	id string
}

// isGeometry reports whether a cell's character is written as a path. A viewer
// may lack a font for a symbol, or draw it as an emoji in other colours.
func isGeometry(c *scene.Cell) bool {
	return len(c.Text) > 1 && (shape.Has(c.Text) || !c.Wide && glyph.HasSymbol(c.Text))
}

// writeGeometry draws a row's geometric characters, then its marks.
func (d *document) writeGeometry(r *row) {
	for x := 0; x < len(r.cells); x++ {
		if c := &r.cells[x]; isGeometry(c) {
			x = d.writeShapeReference(r, x, shapeKey{text: c.Text}, c.Fg, func(o *scene.Cell) bool { return o.Text == c.Text && o.Fg == c.Fg }) - 1
		}
	}
	var marks scene.Marks
	for x := range r.cells {
		marks |= r.cells[x].Marks
	}
	for mark := range marks.Each {
		for x := 0; x < len(r.cells); x++ {
			if c := &r.cells[x]; c.Marks&mark != 0 {
				color := c.MarkColor(mark)
				x = d.writeShapeReference(r, x, shapeKey{mark: mark}, color, func(o *scene.Cell) bool { return o.Marks&mark != 0 && o.MarkColor(mark) == color }) - 1
			}
		}
	}
}

// writeShapeReference draws a shape in column x, stretched over the alike cells after it if it
// can be. It returns the first column not drawn.
func (d *document) writeShapeReference(r *row, x int, key shapeKey, color emulator.RGB, isSameStyle func(*scene.Cell) bool) int {
	box := r.box(x, x+1)
	key.cell = shape.Cell{W: box.Dx(), H: box.Dy(), Stroke: shape.Stroke(r.FontSize)}
	def, end := d.defineShape(key, r.Grid), x+1
	if def.Uniform && !box.Empty() {
		end = r.findRunEnd(x, isSameStyle)
	}
	d.printf(`<use xlink:href="#%s" fill="%s"`, def.id, color)
	if end == x+1 {
		d.printf(` x="%d" y="%d"/>`+"\n", box.Min.X, box.Min.Y)
	} else {
		stretch := float64(r.box(x, end).Dx()) / float64(box.Dx())
		d.printf(` transform="matrix(%s 0 0 1 %d %d)"/>`+"\n", formatNumber(stretch), box.Min.X, box.Min.Y)
	}
	return end
}

func (d *document) defineShape(key shapeKey, grid look.Grid) *definition {
	if def, ok := d.shapes[key]; ok {
		return def
	}
	def := &definition{id: fmt.Sprintf("s%x%x-%dx%d", key.mark, key.text, key.cell.W, key.cell.H)}
	switch {
	case key.mark != 0:
		def.Shape = shape.Mark(key.mark, key.cell)
	case shape.Has(key.text):
		def.Shape = shape.Text(key.text, key.cell)
	default:
		def.Shape = glyph.TraceSymbol(key.text, grid, 1)
	}
	d.shapes[key], d.defined = def, append(d.defined, def)
	return def
}

func (d *document) writeDefinition(def *definition) {
	d.printf(`<g id="%s" fill-opacity="%v">`, def.id, def.Opacity)
	d.writePath(def.Rects, "crispEdges")
	d.writePath(def.Curves, "auto")
	d.printf("</g>\n")
}

func (d *document) writePath(polygons [][]shape.Point, rendering string) {
	if len(polygons) == 0 {
		return
	}
	d.printf(`<path shape-rendering="%s" d="`, rendering)
	for _, polygon := range polygons {
		command := "M"
		for _, p := range polygon {
			d.printf("%s%s %s", command, formatNumber(p.X), formatNumber(p.Y))
			command = " "
		}
		d.printf("Z")
	}
	d.printf(`"/>`)
}
