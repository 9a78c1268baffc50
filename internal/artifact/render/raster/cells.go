package raster

import (
	"image"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/glyph"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/scene"
)

// maxOverhangCols is how many columns away a cell can put ink: a wide one, overhanging.
const maxOverhangCols = 2

func (p *Image) paintGrid(dst *image.NRGBA, grid look.Grid, rows [][]scene.Cell, plain emulator.RGB) {
	glyphs := p.canvas.Fonts.Set(grid)
	area := dst.Rect.Sub(grid.Origin)
	firstCol, endCol := max(0, int(float64(area.Min.X)/grid.CellW)-maxOverhangCols-1), max(0, int(float64(area.Max.X)/grid.CellW)+maxOverhangCols)
	for y := max(0, int(float64(area.Min.Y)/grid.CellH)-1); y < len(rows) && grid.Y(y) < dst.Rect.Max.Y; y++ {
		row, top, bottom := rows[y], grid.Y(y), grid.Y(y+1)
		if bottom <= dst.Rect.Min.Y {
			continue
		}
		end := min(endCol, len(row))
		for x := firstCol; x < end; {
			start, bg := x, row[x].Bg
			for x < end && row[x].Bg == bg {
				x++
			}
			if bg != plain {
				fill(dst, image.Rect(grid.X(start), top, grid.X(x), bottom), newOpaquePixel(bg))
			}
		}
		for x := firstCol; x < end; x++ {
			if row[x].Text != "" || row[x].Marks != 0 {
				p.paintCell(dst, glyphs, row, x, image.Rect(grid.X(x), top, grid.X(x+1), bottom))
			}
		}
	}
}

func (p *Image) paintCell(dst *image.NRGBA, glyphs *glyph.Set, row []scene.Cell, x int, box image.Rectangle) {
	c := &row[x]
	if c.Text != "" {
		key := glyph.Key{Text: c.Text, Face: c.Face(), Wide: c.Wide, W: box.Dx(), H: box.Dy()}
		key.CanOverflow = !c.Wide && isIcon(c.Text) && (x+1 == len(row) || row[x+1].Text == "")
		g := glyphs.Get(key)
		if g.Missing {
			p.canvas.addMissing(c.Text)
		}
		if g.Color != nil {
			paintColor(dst, g.Color, box.Min)
		} else {
			paintMask(dst, g.Mask, box.Min, newOpaquePixel(c.Fg))
		}
	}
	for mark := range c.Marks.Each {
		paintMask(dst, glyphs.Get(glyph.Key{Mark: mark, W: box.Dx(), H: box.Dy()}).Mask, box.Min, newOpaquePixel(c.MarkColor(mark)))
	}
}

// isIcon reports whether text is in a private use area, as Nerd Font icons are.
func isIcon(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r >= 0xe000 && unicode.Is(unicode.Co, r)
}
