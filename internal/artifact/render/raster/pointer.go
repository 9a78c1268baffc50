package raster

import (
	"image"
	"math"

	"tuitest.example/tui-test/emulator"
)

// getPointerCircle returns the ring that marks the mouse pointer, and its
// bounds, which are empty if the pointer is not visible.
func (p *Image) getPointerCircle() (x, y, radius float64, bounds image.Rectangle) {
	pointer, grid := p.scene.Pointer, p.layout.Grid
	if !pointer.Visible {
		return 0, 0, 0, image.Rectangle{}
	}
	x, y, radius = float64(grid.X(pointer.X))+grid.CellW/2, float64(grid.Y(pointer.Y))+grid.CellH/2, grid.CellH*0.7
	return x, y, radius, getCircleBounds(x, y, radius)
}

func getCircleBounds(x, y, radius float64) image.Rectangle {
	extent := int(radius) + 2
	return image.Rect(-extent, -extent, extent, extent).Add(image.Pt(int(x), int(y)))
}

// paintPointer draws an amber ring, which is filled while a button is pressed.
func (p *Image) paintPointer(dst *image.NRGBA) {
	centreX, centreY, radius, bounds := p.getPointerCircle()
	color, fillOpacity := newOpaquePixel(emulator.RGB{R: 0xff, G: 0xb0, B: 0x20}), 0.15
	if p.scene.Pointer.Pressed {
		fillOpacity = 0.55
	}
	bounds = bounds.Intersect(dst.Rect)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			depth := radius + 0.5 - math.Hypot(float64(x)+0.5-centreX, float64(y)+0.5-centreY)
			opacity := min(depth, max(fillOpacity, min(1, radius/7+1-depth)))
			pixelBytes := getRowBytes(dst, x, x+1, y)
			mix(load(pixelBytes), color, opacity).store(pixelBytes)
		}
	}
}
