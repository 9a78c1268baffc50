package glyph

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"tuitest.example/tui-test/internal/artifact/render/shape"
)

// affine maps (x, y) to (xx*x + xy*y + dx, yx*x + yy*y + dy).
type affine struct{ xx, yx, xy, yy, dx, dy float64 }

func (a affine) apply(x, y float64) (float64, float64) {
	return a.xx*x + a.xy*y + a.dx, a.yx*x + a.yy*y + a.dy
}

// compose returns the transform that applies b, then a.
func (a affine) compose(b affine) affine {
	dx, dy := a.apply(b.dx, b.dy)
	return affine{a.xx*b.xx + a.xy*b.yx, a.yx*b.xx + a.yy*b.yx, a.xx*b.xy + a.xy*b.yy, a.yx*b.xy + a.yy*b.yy, dx, dy}
}

func (a affine) translate(x, y float64) affine { return a.compose(affine{1, 0, 0, 1, x, y}) }

func (a affine) scale(x, y float64) affine { return a.compose(affine{xx: x, yy: y}) }

func (a affine) path(outline font.GlyphOutline) path {
	p := make(path, len(outline.Segments))
	for i, segment := range outline.Segments {
		for j, at := range segment.Args {
			x, y := a.apply(float64(at.X), float64(at.Y))
			segment.Args[j] = font.SegmentPoint{X: float32(x), Y: float32(y)}
		}
		p[i] = segment
	}
	return p
}

// path is an outline in pixels.
type path []font.Segment

func (p path) bounds() image.Rectangle {
	var bounds image.Rectangle
	for i := range p {
		for _, at := range p[i].ArgsSlice() {
			x, y := int(math.Floor(float64(at.X))), int(math.Floor(float64(at.Y)))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return bounds
}

// fill returns the path's coverage of an area.
func (p path) fill(area image.Rectangle) *image.Alpha {
	mask := image.NewAlpha(area)
	if area.Empty() {
		return mask
	}
	r := vector.NewRasterizer(area.Dx(), area.Dy())
	r.DrawOp = draw.Src
	for _, segment := range p {
		at := segment.Args
		for i := range at {
			at[i].Move(-float32(area.Min.X), -float32(area.Min.Y))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(at[0].X, at[0].Y)
		case opentype.SegmentOpLineTo:
			r.LineTo(at[0].X, at[0].Y)
		case opentype.SegmentOpQuadTo:
			r.QuadTo(at[0].X, at[0].Y, at[1].X, at[1].Y)
		case opentype.SegmentOpCubeTo:
			r.CubeTo(at[0].X, at[0].Y, at[1].X, at[1].Y, at[2].X, at[2].Y)
		}
	}
	r.ClosePath()
	r.Draw(mask, area, image.Opaque, image.Point{})
	return mask
}

func fillShape(s shape.Shape, cell shape.Cell) *image.Alpha {
	var p path
	for _, polygon := range slices.Concat(s.Rects, s.Curves) {
		op := opentype.SegmentOpMoveTo
		for _, at := range polygon {
			p = append(p, font.Segment{Op: op, Args: [3]font.SegmentPoint{{X: float32(at.X), Y: float32(at.Y)}}})
			op = opentype.SegmentOpLineTo
		}
	}
	return quantize(p.fill(p.bounds().Intersect(image.Rect(0, 0, cell.W, cell.H))), s.Opacity)
}

// quantize rescales a mask, in place, to run from 0 to Opaque.
func quantize(mask *image.Alpha, opacity float64) *image.Alpha {
	for i, coverage := range mask.Pix {
		mask.Pix[i] = uint8(float64(coverage)*opacity*Opaque/0xff + 0.5)
	}
	return mask
}
