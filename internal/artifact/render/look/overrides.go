package look

import (
	"image"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/scene"
)

// Overrides are the settings that a tape has beyond a style. The zero value changes nothing.
type Overrides struct {
	// ImageSize fixes the image's size. The window fills it, inside the canvas
	// padding, and the cells are centred in the window.
	ImageSize image.Point
	// ExtraCellWidth is pixels added to each cell; ExtraCellHeight is a fraction of its height.
	ExtraCellWidth, ExtraCellHeight float64
	// ButtonBar is drawn if its Height is not 0 and the style has no title bar.
	ButtonBar ButtonBar
	// Backdrop replaces the canvas colour. It is opaque, and has the size ImageSize.
	Backdrop *image.NRGBA
}

// ButtonBar is a window bar in the terminal's background colour, with three buttons and no title.
type ButtonBar struct {
	Height  float64
	Rings   bool // grey outlines in place of coloured discs
	OnRight bool
}

// GetCellSize returns a cell's size in pixels at zoom 1.
func (o Overrides) GetCellSize(fontSize float64) (width, height float64) {
	grid := o.newGrid(fontSize, 1)
	return grid.CellW, grid.CellH
}

func (o Overrides) newGrid(fontSize, scale float64) Grid {
	grid := newGrid(fontSize * scale)
	grid.CellW += o.ExtraCellWidth * scale
	grid.CellH *= 1 + o.ExtraCellHeight
	return grid
}

func (b ButtonBar) layOutButtons(out *Layout, background emulator.RGB, scale float64) {
	height := b.Height * scale
	out.Bar, out.BarColor = out.Window, background
	out.Bar.Max.Y = out.Bar.Min.Y + round(height)
	y := float64(out.Bar.Min.Y) + height/2
	for index, color := range getButtonColors() {
		offset := height * (0.5 + 0.55*float64(index))
		x := float64(out.Bar.Min.X) + offset
		if b.OnRight {
			x = float64(out.Bar.Max.X) - offset
		}
		if b.Rings {
			color = scene.Mix(background, scene.GetContrastingColor(background), 0.25)
			out.Buttons = append(out.Buttons, Button{x, y, height / 5, color}, Button{x, y, height / 6.5, background})
		} else {
			out.Buttons = append(out.Buttons, Button{x, y, height / 6, color})
		}
	}
}
