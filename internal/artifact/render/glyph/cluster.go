package glyph

import (
	"image"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"

	"tuitest.example/tui-test/internal/artifact/render/look"
)

// positionedGlyph is a glyph and its origin within a cluster, in font units.
type positionedGlyph struct {
	id   font.GID
	x, y float64
}

// drawCluster returns nil if the font's glyphs are of a kind that we cannot draw.
func drawCluster(face *font.Face, runes []rune, key Key, grid look.Grid) *Glyph {
	glyphs, advance := shapeCluster(face, runes)
	if len(glyphs) == 0 {
		return nil
	}
	width := grid.CellW
	if key.Wide || key.CanOverflow {
		width *= 2
	}
	cell := image.Rect(0, 0, int(width), int(grid.CellH))

	// Fonts that are not monospace are shrunk to fit, and all are centred.
	scale := grid.FontSize / float64(face.Upem())
	if key.Wide {
		scale *= 1.08 // an ideograph is one em wide, which leaves gaps in two columns
	}
	const tolerance = 1.1
	if advance*scale > width*tolerance {
		scale = width * tolerance / advance
	}
	x := (width - advance*scale) / 2
	if key.CanOverflow { // stay over the icon's own column
		scale = min(scale, width/advance)
		x = max(0, (grid.CellW-advance*scale)/2)
	}
	toCell := affine{xx: scale, yy: -scale, dx: x, dy: float64(grid.Baseline())}

	switch data := face.GlyphData(glyphs[0].id).(type) {
	case font.GlyphBitmap:
		if data.Format == font.PNG {
			return drawBitmap(data, cell)
		}
	case font.GlyphColor:
		return drawLayers(face, glyphs, toCell, cell)
	}

	var outline path
	for _, g := range glyphs {
		data, ok := face.GlyphDataOutline(g.id)
		if !ok {
			return nil
		}
		outline = append(outline, toCell.translate(g.x, g.y).path(data)...)
	}
	overhang := int(math.Floor(grid.CellW))
	room := image.Rect(-overhang, 0, cell.Max.X+overhang, cell.Max.Y)
	if key.CanOverflow {
		room = cell
	}
	return &Glyph{Mask: quantize(outline.fill(outline.bounds().Intersect(room)), 1)}
}

// shapeCluster joins emoji sequences and positions combining marks.
func shapeCluster(face *font.Face, runes []rune) (glyphs []positionedGlyph, advance float64) {
	if id, ok := face.NominalGlyph(runes[0]); ok && len(runes) == 1 {
		return []positionedGlyph{{id: id}}, float64(face.HorizontalAdvance(id))
	}
	buffer := harfbuzz.NewBuffer()
	buffer.AddRunes(runes, 0, len(runes))
	buffer.GuessSegmentProperties()
	buffer.Flags = harfbuzz.RemoveDefaultIgnorables
	buffer.Shape(harfbuzz.NewFont(face), nil)
	for i, at := range buffer.Pos {
		glyphs = append(glyphs, positionedGlyph{buffer.Info[i].Glyph, advance + float64(at.XOffset), float64(at.YOffset)})
		advance += float64(at.XAdvance)
	}
	return glyphs, advance
}
