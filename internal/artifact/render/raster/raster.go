// Package raster paints any part of a scene's image, and finds the parts in
// which two images differ. It never holds a whole image: encoders ask for
// a strip at a time.
package raster

import (
	"image"
	"maps"
	"slices"
	"sync"

	"tuitest.example/tui-test/internal/artifact/render/glyph"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/scene"
)

// Canvas is what the frames of one video share.
type Canvas struct {
	Look  *look.Look
	Fonts *glyph.Fonts
	Scale float64
	Size  image.Point

	mu      sync.Mutex
	missing map[string]bool
}

// Missing lists the characters that were painted as boxes.
func (c *Canvas) Missing() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.missing))
}

func (c *Canvas) addMissing(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.missing == nil {
		c.missing = map[string]bool{}
	}
	c.missing[text] = true
}

// Image is a scene on a canvas. It is safe for concurrent use.
type Image struct {
	canvas *Canvas
	scene  *scene.Scene
	layout *look.Layout
}

// NewImage centres a scene on the canvas.
func (c *Canvas) NewImage(s *scene.Scene) *Image {
	return &Image{c, s, c.Look.ComputeLayout(s, c.Scale, c.Size)}
}

// Bounds is the whole canvas.
func (p *Image) Bounds() image.Rectangle { return image.Rectangle{Max: p.canvas.Size} }

// Paint sets every pixel of dst to the image's pixel at that position.
func (p *Image) Paint(dst *image.NRGBA) {
	l := p.layout
	fill(dst, l.Window, newOpaquePixel(p.scene.Background))
	if l.Bar.Overlaps(dst.Rect) {
		fill(dst, l.Bar, newOpaquePixel(l.BarColor))
		fill(dst, l.Divider, newOpaquePixel(l.DividerColor))
		for _, light := range l.Buttons {
			paintButton(dst, light)
		}
		if l.Title != nil {
			p.paintGrid(dst, l.TitleGrid, [][]scene.Cell{l.Title}, l.BarColor)
		}
	}
	p.paintGrid(dst, l.Grid, p.scene.Rows, p.scene.Background)
	p.paintPointer(dst)
	p.paintWindowEdge(dst)
	if backdrop := p.canvas.Look.Backdrop; backdrop != nil {
		paintBackdrop(dst, backdrop)
	}
}

// SameWindow reports whether two images have their window in the same position.
func (p *Image) SameWindow(o *Image) bool { return p.layout.Window == o.layout.Window }

// ChangesSince returns areas that hold every pixel in which p differs from an
// earlier image on the same canvas, which may be nil.
func (p *Image) ChangesSince(old *Image) []image.Rectangle {
	if old == nil || !p.SameWindow(old) || p.scene.Background != old.scene.Background ||
		p.scene.Cols != old.scene.Cols || len(p.scene.Rows) != len(old.scene.Rows) {
		return []image.Rectangle{p.Bounds()}
	}
	var changes []image.Rectangle
	add := func(r image.Rectangle) {
		if r = r.Intersect(p.Bounds()); !r.Empty() {
			changes = append(changes, r)
		}
	}
	if p.scene.Title != old.scene.Title {
		add(p.layout.Bar)
	}
	if p.scene.Pointer != old.scene.Pointer {
		for _, frame := range []*Image{old, p} {
			_, _, _, bounds := frame.getPointerCircle()
			add(bounds)
		}
	}
	grid := p.layout.Grid
	for y, row := range p.scene.Rows {
		if start, end := findChangedColumns(old.scene.Rows[y], row, p.scene.Blank()); start < end {
			add(image.Rect(grid.X(start-1), grid.Y(y), grid.X(end+1), grid.Y(y+1))) // glyphs overhang
		}
	}
	return changes
}

func findChangedColumns(a, b []scene.Cell, blank scene.Cell) (start, end int) {
	at := func(row []scene.Cell, x int) *scene.Cell {
		if x < len(row) {
			return &row[x]
		}
		return &blank
	}
	end = max(len(a), len(b))
	for start < end && *at(a, start) == *at(b, start) {
		start++
	}
	for end > start && *at(a, end-1) == *at(b, end-1) {
		end--
	}
	if end > start && (at(a, end-1).Wide || at(b, end-1).Wide) {
		end++
	}
	return start, end
}
