package glyph

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	"golang.org/x/image/draw"
)

// drawBitmap fits an emoji from a CBDT or sbix table into its cells.
func drawBitmap(bitmap font.GlyphBitmap, cell image.Rectangle) *Glyph {
	src, err := png.Decode(bytes.NewReader(bitmap.Data))
	if err != nil {
		return nil
	}
	size := src.Bounds().Size()
	scale := min(float64(cell.Dx())/float64(size.X), float64(cell.Dy())/float64(size.Y))
	fitted := image.Pt(int(float64(size.X)*scale+0.5), int(float64(size.Y)*scale+0.5))
	dst := image.NewRGBA(image.Rectangle{Max: fitted}.Add(cell.Size().Sub(fitted).Div(2)))
	draw.BiLinear.Scale(dst, dst.Rect, src, src.Bounds(), draw.Src, nil)
	return &Glyph{Color: dst}
}

// layers paints a COLR glyph. At the size of a cell, a gradient can be its
// mean colour and a composite its backdrop.
type layers struct {
	face   *font.Face
	dst    *image.RGBA
	budget int // of paints, as a font's graph may have cycles
	inked  bool
}

func drawLayers(face *font.Face, glyphs []positionedGlyph, toCell affine, cell image.Rectangle) *Glyph {
	l := layers{face: face, dst: image.NewRGBA(cell), budget: 10_000}
	for _, g := range glyphs {
		l.paint(tables.PaintColrGlyph{GlyphID: uint16(g.id)}, toCell.translate(g.x, g.y), nil)
	}
	if !l.inked {
		return nil
	}
	return &Glyph{Color: l.dst}
}

func (l *layers) paint(paint tables.PaintTable, to affine, clip *image.Alpha) {
	if l.budget--; l.budget < 0 {
		return
	}
	switch p := paint.(type) {
	case tables.PaintColrGlyph:
		data, _ := l.face.GlyphDataColor(font.GID(p.GlyphID))
		l.paint(data.Paint, to, clip)
	case tables.PaintColrLayersResolved:
		for _, layer := range p {
			l.fill(l.outline(layer.GlyphID, to), tables.ColorStop{PaletteIndex: layer.PaletteIndex, Alpha: fixedOne})
		}
	case tables.PaintColrLayers:
		children, _ := l.face.COLR.LayerList.Resolve(p)
		for _, child := range children {
			l.paint(child, to, clip)
		}
	case tables.PaintGlyph:
		l.paint(p.Paint, to, l.outline(p.GlyphID, to))
	case tables.PaintSolid:
		l.fill(clip, tables.ColorStop{PaletteIndex: p.PaletteIndex, Alpha: p.Alpha})
	case tables.PaintLinearGradient:
		l.fill(clip, p.ColorLine.ColorStops...)
	case tables.PaintRadialGradient:
		l.fill(clip, p.ColorLine.ColorStops...)
	case tables.PaintComposite:
		l.paint(p.BackdropPaint, to, clip)
	case tables.PaintTransform:
		t := p.Transform
		l.paint(p.Paint, to.compose(affine{float64(t.Xx), float64(t.Yx), float64(t.Xy), float64(t.Yy), float64(t.Dx), float64(t.Dy)}), clip)
	case tables.PaintTranslate:
		l.paint(p.Paint, to.translate(float64(p.Dx), float64(p.Dy)), clip)
	case tables.PaintScale:
		l.paint(p.Paint, to.scale(toFraction(p.ScaleX), toFraction(p.ScaleY)), clip)
	case tables.PaintScaleAroundCenter:
		x, y := float64(p.CenterX), float64(p.CenterY)
		l.paint(p.Paint, to.translate(x, y).scale(toFraction(p.ScaleX), toFraction(p.ScaleY)).translate(-x, -y), clip)
	}
}

const fixedOne = 1 << 14

func toFraction(v tables.Fixed214) float64 { return float64(v) / fixedOne }

func (l *layers) outline(id uint16, to affine) *image.Alpha {
	data, _ := l.face.GlyphDataOutline(font.GID(id))
	return to.path(data).fill(l.dst.Rect)
}

func (l *layers) fill(clip *image.Alpha, stops ...tables.ColorStop) {
	if clip == nil || len(l.face.CPAL) == 0 {
		return
	}
	var r, g, b, a float64
	for _, stop := range stops {
		c := tables.ColorRecord{Red: 0x80, Green: 0x80, Blue: 0x80, Alpha: 0xff} // stands for the text's colour
		if palette := l.face.CPAL[0]; int(stop.PaletteIndex) < len(palette) {
			c = palette[stop.PaletteIndex]
		}
		weight := toFraction(stop.Alpha) * float64(c.Alpha) / 0xff / float64(len(stops))
		r, g, b, a = r+weight*float64(c.Red), g+weight*float64(c.Green), b+weight*float64(c.Blue), a+weight*0xff
	}
	ink := image.NewUniform(color.RGBA{uint8(r), uint8(g), uint8(b), uint8(a)})
	draw.DrawMask(l.dst, l.dst.Rect, ink, image.Point{}, clip, clip.Rect.Min, draw.Over)
	l.inked = true
}
