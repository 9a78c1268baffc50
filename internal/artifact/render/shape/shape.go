// Package shape draws, as polygons, the characters that must join their neighbours exactly: box
// drawing, blocks, mosaics, braille, Powerline separators, underlines and cursors. A font's glyphs
// do not match the cell size.
package shape

import (
	"math"
	"slices"
	"unicode/utf8"
)

// Point is in pixels from the cell's top left.
type Point struct{ X, Y float64 }

// Shape is the union of its polygons.
type Shape struct {
	Rects   [][]Point // on whole pixels
	Curves  [][]Point // in need of antialiasing
	Opacity float64
	Uniform bool // every column is the same, so a run of cells is one stretched shape
}

// Cell is the size to draw at, in pixels.
type Cell struct {
	W, H   int
	Stroke int // the thickness of a light line
}

// Stroke is the thickness of a light line beside text of the given font size.
func Stroke(fontSize float64) int { return max(1, int(math.Round(fontSize*0.06))) }

// Has reports whether a grapheme cluster is drawn by Text.
func Has(text string) bool {
	if len(text) <= 1 {
		return false
	}
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && findDrawFunc(r) != nil
}

// Text draws a cluster for which Has is true.
func Text(text string, cell Cell) Shape {
	r, _ := utf8.DecodeRuneInString(text)
	p := newPen(cell)
	findDrawFunc(r)(p, r)
	return p.Shape
}

func findDrawFunc(r rune) func(*pen, rune) {
	switch {
	case r >= 0x2500 && r <= 0x257f:
		return (*pen).drawBox
	case r >= 0x2580 && r <= 0x259f:
		return (*pen).drawBlock
	case r >= 0x2800 && r <= 0x28ff:
		return (*pen).drawBraille
	case r >= 0xe0b0 && r <= 0xe0bf:
		return (*pen).drawPowerline
	case r >= 0x1fb00 && r <= 0x1fb3b:
		return (*pen).drawSextant
	case r >= 0x23b8 && r <= 0x23bd:
		return (*pen).drawScanLine
	case r >= 0x25e2 && r <= 0x25e5:
		return (*pen).drawCornerTriangle
	case r >= 0x1cc21 && r <= 0x1cc2f:
		return (*pen).drawSeparatedQuadrant
	case r >= 0x1cd00 && r <= 0x1cde5:
		return (*pen).drawOctant
	case r >= 0x1ce51 && r <= 0x1ce8f:
		return (*pen).drawSeparatedSextant
	case r >= 0x1ce90 && r <= 0x1ceaf, r == 0x1fbce, r == 0x1fbcf, r >= 0x1fbe4 && r <= 0x1fbe7:
		return (*pen).drawPartialBlock
	case r >= 0x1fb3c && r <= 0x1fbaf:
		return (*pen).drawLegacyBlock
	}
	return nil
}

// pen builds a Shape in a cell of w by h, with light lines t thick.
type pen struct {
	Shape
	w, h, t float64
}

func newPen(c Cell) *pen {
	return &pen{Shape{Opacity: 1, Uniform: true}, float64(c.W), float64(c.H), float64(c.Stroke)}
}

func (p *pen) fillRect(x0, y0, x1, y1 float64) {
	p.Uniform = p.Uniform && x0 == 0 && x1 == p.w
	p.Rects = append(p.Rects, []Point{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}})
}

// fillPolygon winds its points as fillRect does, so that overlaps do not cancel.
func (p *pen) fillPolygon(points ...Point) {
	area := 0.0
	for i, a := range points {
		b := points[(i+1)%len(points)]
		area += a.X*b.Y - b.X*a.Y
	}
	if area < 0 {
		slices.Reverse(points)
	}
	p.Curves, p.Uniform = append(p.Curves, points), false
}

// strokePath strokes a smooth path with a light line.
func (p *pen) strokePath(path ...Point) {
	outline := make([]Point, 2*len(path))
	for i, at := range path {
		before, after := path[max(i-1, 0)], path[min(i+1, len(path)-1)]
		sin, cos := math.Sincos(math.Atan2(after.Y-before.Y, after.X-before.X))
		dx, dy := -sin*p.t/2, cos*p.t/2
		outline[i] = Point{at.X + dx, at.Y + dy}
		outline[len(outline)-1-i] = Point{at.X - dx, at.Y - dy}
	}
	p.fillPolygon(outline...)
}

// traceArc returns points on an ellipse, between two angles given in quarter turns
// clockwise from the right.
func traceArc(center Point, rx, ry float64, from, to int) []Point {
	const stepsPerQuarter = 8
	var points []Point
	for step := from * stepsPerQuarter; step <= to*stepsPerQuarter; step++ {
		sin, cos := math.Sincos(float64(step) * math.Pi / 2 / stepsPerQuarter)
		points = append(points, Point{center.X + rx*cos, center.Y + ry*sin})
	}
	return points
}

// mirror flips what has been drawn, left to right or top to bottom.
func (p *pen) mirror(horizontally, vertically bool) {
	for _, polygon := range slices.Concat(p.Rects, p.Curves) {
		for i := range polygon {
			if horizontally {
				polygon[i].X = p.w - polygon[i].X
			}
			if vertically {
				polygon[i].Y = p.h - polygon[i].Y
			}
		}
	}
}
