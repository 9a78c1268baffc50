package tape

import (
	"cmp"
	"fmt"
	"image"
	_ "image/jpeg" // for MarginFill
	_ "image/png"
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/image/draw"

	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/protocol"
)

const (
	defaultColumns, defaultRows = 80, 24
	// The defaults of a tape that sets only one of Width and Height.
	defaultWidth, defaultHeight = 1200, 600
	// VHS leaves this much of an image's width and height without cells.
	unusedWidth, unusedHeight = 25, 10

	maxImagePixels = 32 << 20
)

// layout is how a tape's frames look.
type layout struct {
	protocol.TapeGeometry
	style     *protocol.ImageStyle
	overrides look.Overrides
}

func (t *tape) newLayout() (*layout, *Error) {
	l := &layout{style: t.newStyle(), overrides: look.Overrides{ExtraCellWidth: t.letterSpacing - 1, ExtraCellHeight: t.lineHeight - 1}}
	barHeight := 0
	if t.windowBar != "" {
		barHeight = t.windowBarSize
		l.overrides.ButtonBar = look.ButtonBar{
			Height: float64(barHeight), Rings: strings.HasPrefix(t.windowBar, "Rings"), OnRight: strings.HasSuffix(t.windowBar, "Right"),
		}
	}
	cellWidth, cellHeight := l.overrides.GetCellSize(t.fontSize)
	if cellWidth <= 0 {
		return nil, newPreflightError(t.findSetting("LetterSpacing"), "LetterSpacing %v leaves no room for a character at FontSize %v", t.letterSpacing, t.fontSize)
	}
	l.TapeGeometry = protocol.TapeGeometry{Columns: t.columns, Rows: t.rows, Width: t.width, Height: t.height}
	if t.width == 0 && t.height == 0 {
		l.Columns, l.Rows = cmp.Or(t.columns, defaultColumns), cmp.Or(t.rows, defaultRows)
	}
	border := 2 * (t.padding + t.margin)
	l.Columns, l.Width = fitAxis(l.Columns, cmp.Or(t.width, defaultWidth), cellWidth, border, unusedWidth)
	l.Rows, l.Height = fitAxis(l.Rows, cmp.Or(t.height, defaultHeight), cellHeight, border+barHeight, unusedHeight)

	sizeLocation := t.findSetting("Width", "Height", "Columns", "Rows", "FontSize", "Padding", "Margin")
	switch {
	case l.Columns < 1 || l.Rows < 1:
		return nil, newPreflightError(sizeLocation, "an image of %d x %d pixels has no room for the terminal; raise Width and Height, or lower Padding, Margin or FontSize", l.Width, l.Height)
	case l.Columns > maxColumns || l.Rows > maxRows:
		return nil, newPreflightError(sizeLocation, "the terminal would have %d columns and %d rows, and the limits are %d and %d; raise FontSize", l.Columns, l.Rows, maxColumns, maxRows)
	case max(l.Width, l.Height) > maxImageSide || l.Width*l.Height > maxImagePixels:
		return nil, newPreflightError(sizeLocation, "the image would have %d x %d pixels, and the limits are %d a side and %d in all", l.Width, l.Height, maxImageSide, maxImagePixels)
	}
	l.overrides.ImageSize = image.Pt(l.Width, l.Height)
	if !strings.HasPrefix(t.marginFill, "#") {
		var err error
		if l.overrides.Backdrop, err = loadBackdrop(t.marginFill, l.overrides.ImageSize); err != nil {
			return nil, newPreflightError(t.findSetting("MarginFill"), "MarginFill must be a colour such as \"#6b50ff\", or a PNG or JPEG file: %v", err)
		}
	}
	return l, nil
}

// findSetting returns the location of the first of names that the tape sets, or else its start.
func (t *tape) findSetting(names ...string) *location {
	for _, name := range names {
		if at := t.locations[name]; at != nil {
			return at
		}
	}
	return t.start
}

// fitAxis returns the cells and pixels along one axis. If cellCount is 0, cells
// fill pixelCount. Otherwise the pixels are rounded up to an even number, which MP4 needs.
func fitAxis(cellCount, pixelCount int, cellSize float64, reservedPixels, unusedPixels int) (cells, pixels int) {
	if cellCount == 0 {
		return int(float64(pixelCount-reservedPixels-unusedPixels) / cellSize), pixelCount
	}
	return cellCount, 2 * int(math.Ceil((float64(cellCount)*cellSize+float64(reservedPixels))/2))
}

func (t *tape) newStyle() *protocol.ImageStyle {
	newPadding := func(size int) *protocol.Padding {
		return &protocol.Padding{Top: &size, Right: &size, Bottom: &size, Left: &size}
	}
	style := &protocol.ImageStyle{
		FontSize: &t.fontSize, Font: &protocol.FontStyle{Family: &t.fontFamily},
		CanvasPadding: newPadding(t.margin), ContentPadding: newPadding(t.padding),
		Window: &protocol.WindowStyle{TitleBar: new(false)},
		Border: &protocol.BorderStyle{Radius: new(float64(t.borderRadius))},
		Shadow: &protocol.ShadowStyle{Enabled: new(false)},
		Cursor: &protocol.CursorStyle{Blink: &t.cursorBlink},
	}
	if strings.HasPrefix(t.marginFill, "#") {
		style.CanvasBackground = &t.marginFill
	}
	return style
}

// newRenderOptions returns the options for a format. A tape's video has no idle limit and no final hold.
func (p *Plan) newRenderOptions(format render.Format) (render.Options, error) {
	options, err := render.NewOptions(format, protocol.Canvas{}, protocol.Playback{FPS: &p.framerate, Speed: &p.playbackSpeed})
	options.Overrides = p.layout.overrides
	options.Timing.IdleLimit, options.Timing.FinalHold, options.Timing.LoopOffset = replay.End, 0, p.loopOffsetPercent/100
	return options, err
}

// loadBackdrop reads an image, and stretches it to size over black.
func loadBackdrop(path string, size image.Point) (*image.NRGBA, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	config, _, err := image.DecodeConfig(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	if config.Width*config.Height > maxImagePixels {
		return nil, fmt.Errorf("the image has more than %d pixels", maxImagePixels)
	}
	source, _, err := image.Decode(file)
	if err != nil {
		return nil, err
	}
	scaled := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(scaled, scaled.Rect, image.Black, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(scaled, scaled.Rect, source, source.Bounds(), draw.Over, nil)
	return (*image.NRGBA)(scaled), nil // the two types agree on opaque pixels
}
