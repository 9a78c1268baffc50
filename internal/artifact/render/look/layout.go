package look

import (
	"image"
	"math"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/scene"
)

// Layout places one scene in an image. Lengths are the image's pixels.
type Layout struct {
	Size   image.Point
	Window image.Rectangle
	Grid   Grid

	Radius, Border           float64
	BorderColor, ShadowColor emulator.RGB
	Shadow                   bool
	ShadowOffset, ShadowBlur float64 // downwards; a standard deviation

	Bar, Divider           image.Rectangle // empty without a title bar
	BarColor, DividerColor emulator.RGB
	Buttons                []Button
	Title                  []scene.Cell
	TitleGrid              Grid
}

// Button is one of the three dots in the title bar.
type Button struct {
	X, Y, Radius float64
	Color        emulator.RGB
}

// Grid places cells. Their edges fall on whole pixels, so at some zooms they
// differ in size by one.
type Grid struct {
	Origin       image.Point
	CellW, CellH float64
	FontSize     float64 // the em, in pixels
}

// X is the left edge of a column.
func (g Grid) X(col int) int { return g.Origin.X + round(float64(col)*g.CellW) }

// Y is the top edge of a row.
func (g Grid) Y(row int) int { return g.Origin.Y + round(float64(row)*g.CellH) }

// Baseline returns the distance from a row's top to its text's baseline.
func (g Grid) Baseline() int {
	textHeight := g.FontSize * advancePerEm * emulator.CellHeight / emulator.CellWidth
	return round((g.CellH-textHeight)/2 + textHeight*16/emulator.CellHeight)
}

// advancePerEm is the width of a character in most monospace fonts.
const advancePerEm = 0.6

func newGrid(fontSize float64) Grid {
	cellWidth := fontSize * emulator.CellWidth / defaultFontSize
	return Grid{CellW: cellWidth, CellH: fontSize * emulator.CellHeight / defaultFontSize, FontSize: cellWidth / advancePerEm}
}

func round(v float64) int { return int(math.Floor(v + 0.5)) }

func (l *Look) getBarHeight() float64 {
	if !l.titleBar {
		return l.ButtonBar.Height
	}
	return titleBarHeight * max(1, l.titleFontSize/defaultTitleFontSize)
}

func (l *Look) getWindowSize(cols, rows int) (w, h float64) {
	grid, pad := l.newGrid(l.fontSize, 1), l.contentPadding
	return float64(cols)*grid.CellW + pad.left + pad.right + 2*l.border,
		float64(rows)*grid.CellH + pad.top + pad.bottom + 2*l.border + l.getBarHeight()
}

// Size returns the pixels that a terminal's image needs.
func (l *Look) Size(cols, rows int, scale float64) image.Point {
	w, h := l.getWindowSize(cols, rows)
	if l.ImageSize != (image.Point{}) {
		return l.ImageSize
	}
	pad := l.canvasPadding
	ceil := func(v float64) int { return int(min(max(math.Ceil(v*scale-1e-6), 1), math.MaxInt32)) }
	return image.Pt(ceil(w+pad.left+pad.right), ceil(h+pad.top+pad.bottom))
}

// ComputeLayout centres a scene in an image of the given size.
func (l *Look) ComputeLayout(s *scene.Scene, scale float64, size image.Point) *Layout {
	px := func(v float64) int { return round(v * scale) }
	w, h := l.getWindowSize(s.Cols, len(s.Rows))
	margin := size.Sub(l.Size(s.Cols, len(s.Rows), scale)).Div(2)
	corner := margin.Add(image.Pt(px(l.canvasPadding.left), px(l.canvasPadding.top)))
	out := &Layout{
		Size:   size,
		Window: image.Rect(0, 0, px(w), px(h)).Add(corner),
		Grid:   l.newGrid(l.fontSize, scale),

		Radius: min(l.radius, w/2, h/2) * scale,
		Border: l.border * scale, BorderColor: l.borderColor,
		Shadow: l.shadow, ShadowColor: l.shadowColor,
		ShadowOffset: l.shadowOffset * scale, ShadowBlur: l.shadowSpread * scale,
	}
	out.Grid.Origin = corner.Add(image.Pt(px(l.border+l.contentPadding.left), px(l.border+l.getBarHeight()+l.contentPadding.top)))
	if l.ImageSize != (image.Point{}) {
		windowEnd := l.ImageSize.Sub(image.Pt(px(l.canvasPadding.right), px(l.canvasPadding.bottom)))
		out.Grid.Origin = out.Grid.Origin.Add(windowEnd.Sub(out.Window.Max).Div(2))
		out.Window.Max = windowEnd
	}
	if l.titleBar {
		l.layOutBar(out, s, scale)
	} else if l.ButtonBar.Height > 0 {
		l.ButtonBar.layOutButtons(out, s.Background, scale)
	}
	return out
}

func getButtonColors() [3]emulator.RGB {
	return [...]emulator.RGB{{R: 0xff, G: 0x5f, B: 0x57}, {R: 0xfe, G: 0xbc, B: 0x2e}, {R: 0x28, G: 0xc8, B: 0x40}}
}

func (l *Look) layOutBar(out *Layout, s *scene.Scene, scale float64) {
	var pen scene.Pen
	out.BarColor, pen.Fg, out.DividerColor = l.getBarColors(s.Background)
	out.Bar = out.Window
	out.Bar.Max.Y = out.Bar.Min.Y + round((l.border+l.getBarHeight())*scale)
	out.Divider = out.Bar
	out.Divider.Min.Y = out.Bar.Max.Y - max(1, round(scale))
	middle := float64(out.Bar.Min.Y) + (l.border+l.getBarHeight()/2)*scale

	reserved := l.border + 12 // on each side of the title
	if l.trafficLights {
		for i, color := range getButtonColors() {
			x := float64(out.Bar.Min.X) + (l.border+21+20*float64(i))*scale
			if x+12*scale < float64(out.Bar.Max.X) {
				out.Buttons = append(out.Buttons, Button{x, middle, 6 * scale, color})
			}
		}
		reserved += 67
	}

	grid := newGrid(l.titleFontSize * scale)
	grid.CellW = max(1, math.Round(grid.CellW)) // evenly spaced letters
	grid.FontSize = grid.CellW / advancePerEm
	out.Title = scene.LayOutText(s.Title, int((float64(out.Bar.Dx())-2*reserved*scale)/grid.CellW), scene.Cell{Pen: pen, Bg: out.BarColor})
	grid.Origin = image.Pt(out.Bar.Min.X+(out.Bar.Dx()-grid.X(len(out.Title)))/2, round(middle-grid.CellH/2))
	out.TitleGrid = grid
}
