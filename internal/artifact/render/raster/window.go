package raster

import (
	"image"
	"math"

	"tuitest.example/tui-test/internal/artifact/render/look"
)

func paintButton(dst *image.NRGBA, light look.Button) {
	r := getCircleBounds(light.X, light.Y, light.Radius).Intersect(dst.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			b := getRowBytes(dst, x, x+1, y)
			distance := math.Hypot(float64(x)+0.5-light.X, float64(y)+0.5-light.Y) - light.Radius
			mix(load(b), newOpaquePixel(light.Color), 0.5-distance).store(b)
		}
	}
}

// edgePixel is the overlay for one pixel of the window's contents.
type edgePixel struct {
	color  pixel   // of the canvas, the shadow and the border
	inside float64 // how much of the contents shows
}

// paintWindowEdge paints the canvas, the shadow and the border, which also rounds the window's
// corners. Only the corners are computed per pixel: along a straight edge, one value applies to
// the whole row or column.
func (p *Image) paintWindowEdge(dst *image.NRGBA) {
	l, area := p.layout, dst.Rect
	inset := int(max(l.Radius, l.Border)) + 1
	straight := l.Window.Inset(inset)
	straight.Min.Y = min(straight.Min.Y+int(l.ShadowOffset)+1, straight.Max.Y)
	if area.In(straight) {
		return
	}
	leftEnd := min(max(straight.Min.X, area.Min.X), area.Max.X)
	rightStart := min(max(straight.Max.X, leftEnd), area.Max.X)
	left, right := make([]edgePixel, leftEnd-area.Min.X), make([]edgePixel, area.Max.X-rightStart)
	var middle edgePixel
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if y == area.Min.Y || y <= straight.Min.Y || y >= straight.Max.Y {
			for i := range left {
				left[i] = p.getEdgePixel(area.Min.X+i, y)
			}
			for i := range right {
				right[i] = p.getEdgePixel(rightStart+i, y)
			}
			middle = p.getEdgePixel(leftEnd, y)
		}
		blendEdgePixels(getRowBytes(dst, area.Min.X, leftEnd, y), left)
		blendEdgePixels(dst.Pix[dst.PixOffset(leftEnd, y)+4*(rightStart-leftEnd):], right)
		switch {
		case middle.inside <= 0:
			fill(dst, image.Rect(leftEnd, y, rightStart, y+1), middle.color)
		case middle.inside < 1:
			for x := leftEnd; x < rightStart; x++ {
				blendEdgePixels(getRowBytes(dst, x, x+1, y), []edgePixel{middle})
			}
		}
	}
}

func blendEdgePixels(pixels []byte, rims []edgePixel) {
	for i, r := range rims {
		if b := pixels[4*i:]; r.inside <= 0 {
			r.color.store(b)
		} else {
			mix(r.color, load(b), r.inside).store(b)
		}
	}
}

func (p *Image) getEdgePixel(x, y int) edgePixel {
	l := p.layout
	cx, cy := float64(x)+0.5, float64(y)+0.5
	distance := p.getWindowDistance(cx, cy)
	if distance+l.Border <= -0.5 {
		return edgePixel{inside: 1}
	}
	var color pixel
	if !p.canvas.Look.Transparent && p.canvas.Look.Backdrop == nil {
		color = newOpaquePixel(p.canvas.Look.Canvas)
	}
	if l.Shadow { // a blurred edge follows the error function
		darkness := math.Erfc(p.getWindowDistance(cx, cy-l.ShadowOffset)/(max(l.ShadowBlur, 0.3)*math.Sqrt2)) / 2
		color = mix(color, newOpaquePixel(l.ShadowColor), look.ShadowOpacity*darkness)
	}
	if l.Border > 0 {
		color = mix(color, newOpaquePixel(l.BorderColor), 0.5-distance)
	}
	return edgePixel{color, 0.5 - distance - l.Border}
}

// getWindowDistance is how far a point lies outside the window; negative inside.
func (p *Image) getWindowDistance(x, y float64) float64 {
	w, radius := p.layout.Window, p.layout.Radius
	dx := max(float64(w.Min.X)-x, x-float64(w.Max.X)) + radius
	dy := max(float64(w.Min.Y)-y, y-float64(w.Max.Y)) + radius
	if dx > 0 && dy > 0 {
		return math.Sqrt(dx*dx+dy*dy) - radius
	}
	return max(dx, dy) - radius
}
