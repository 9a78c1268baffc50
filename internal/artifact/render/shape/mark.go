package shape

import (
	"math"

	"tuitest.example/tui-test/internal/artifact/render/scene"
)

// Mark draws one mark.
func Mark(mark scene.Marks, cell Cell) Shape {
	p := newPen(cell)
	across := func(y, thickness float64) { p.fillRect(0, y, p.w, y+thickness) }
	under := p.h - 3*p.t
	switch mark {
	case scene.Underline:
		across(under, p.t)
	case scene.DoubleUnderline:
		across(under-p.t, p.t)
		across(under+p.t, p.t)
	case scene.CurlyUnderline:
		wave := make([]Point, 17)
		for i := range wave {
			part := float64(i) / float64(len(wave)-1)
			wave[i] = Point{part * p.w, under + p.t*(1+1.2*math.Cos(2*math.Pi*part))}
		}
		p.strokePath(wave...)
	case scene.DottedUnderline:
		dots := max(1, math.Round(p.w/p.t/2))
		for i := 0.0; i < dots; i++ {
			x := math.Round(i * p.w / dots)
			p.fillRect(x, under, x+p.t, under+p.t)
		}
	case scene.DashedUnderline:
		p.fillRect(math.Round(p.w*0.2), under, math.Round(p.w*0.8), under+p.t)
	case scene.Strike:
		across(math.Round(p.h*0.52), p.t)
	case scene.Overline:
		across(0, p.t)
	case scene.CursorUnderline:
		across(p.h-2*p.t, 2*p.t)
	case scene.CursorBar:
		p.fillRect(0, 0, 2*p.t, p.h)
	}
	return p.Shape
}

// Missing draws the empty box that replaces a character that no font has.
func Missing(cell Cell) Shape {
	p := newPen(cell)
	x0, y0, x1, y1 := p.t, 3*p.t, p.w-p.t, p.h-4*p.t
	p.fillRect(x0, y0, x1, y0+p.t)
	p.fillRect(x0, y1-p.t, x1, y1)
	p.fillRect(x0, y0, x0+p.t, y1)
	p.fillRect(x1-p.t, y0, x1, y1)
	return p.Shape
}
