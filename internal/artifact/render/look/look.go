// Package look defines an image's default style, and the layout of its window, title and cells.
// Both the SVG and the raster renderer use it.
package look

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/protocol"
)

// The sizes that the other default lengths are designed for.
const (
	defaultFontSize      = 17
	defaultTitleFontSize = 13
	titleBarHeight       = 34
)

const defaultBlinkIntervalMS = 500

// ShadowOpacity is how dark the shadow is before it is blurred.
const ShadowOpacity = 0.5

// Look is a style with its defaults filled in. Lengths are pixels at zoom 1.
type Look struct {
	Canvas      emulator.RGB
	Transparent bool
	// BlinkInterval is one phase of a blinking cursor, or 0 if it never blinks.
	BlinkInterval time.Duration
	Overrides

	// Families are CSS font lists for regular, bold, italic and bold italic
	// text. An empty one means the default.
	Families  [4]string
	FontFiles []string

	fontSize, titleFontSize       float64
	canvasPadding, contentPadding sides
	titleBar, trafficLights       bool
	window                        protocol.WindowStyle

	border, radius             float64
	borderColor, shadowColor   emulator.RGB
	shadow                     bool
	shadowOffset, shadowSpread float64
}

type sides struct{ top, right, bottom, left float64 }

// New fills in the defaults of a style, which may be nil.
func New(style *protocol.ImageStyle) (Look, error) {
	if err := style.Validate(); err != nil {
		return Look{}, err
	}
	s := getValueOr(style, protocol.ImageStyle{})
	font, window := getValueOr(s.Font, protocol.FontStyle{}), getValueOr(s.Window, protocol.WindowStyle{})
	border, shadow := getValueOr(s.Border, protocol.BorderStyle{}), getValueOr(s.Shadow, protocol.ShadowStyle{})
	family := getValueOr(font.Family, "")
	var blinkInterval time.Duration
	if cursor := getValueOr(s.Cursor, protocol.CursorStyle{}); getValueOr(cursor.Blink, true) {
		blinkInterval = protocol.Millis(getValueOr(cursor.BlinkIntervalMS, defaultBlinkIntervalMS))
	}
	return Look{
		BlinkInterval: blinkInterval,

		Canvas:    getColorOr(s.CanvasBackground, emulator.RGB{R: 0x4c, G: 0x5a, B: 0x7d}),
		Families:  [4]string{family, getValueOr(font.Bold, family), getValueOr(font.Italic, family), getValueOr(font.BoldItalic, family)},
		FontFiles: font.Files,

		fontSize:       getValueOr(s.FontSize, defaultFontSize),
		titleFontSize:  getValueOr(s.TitleFontSize, defaultTitleFontSize),
		canvasPadding:  getPaddingOr(s.CanvasPadding, sides{24, 24, 24, 24}),
		contentPadding: getPaddingOr(s.ContentPadding, sides{8, 15, 14, 15}),
		titleBar:       getValueOr(window.TitleBar, true),
		trafficLights:  getValueOr(window.TrafficLights, true),
		window:         window,

		border:       getValueOr(border.Width, 0),
		radius:       getValueOr(border.Radius, 8),
		borderColor:  getColorOr(border.Color, emulator.RGB{}),
		shadow:       getValueOr(shadow.Enabled, true),
		shadowColor:  getColorOr(shadow.Color, emulator.RGB{R: 0x08, G: 0x08, B: 0x12}),
		shadowOffset: getValueOr(shadow.Offset, 5),
		shadowSpread: getValueOr(shadow.Spread, 7),
	}, nil
}

// getBarColors derives unset colours from the terminal's background, so that
// the title bar suits light and dark themes alike.
func (l *Look) getBarColors(terminal emulator.RGB) (bar, text, divider emulator.RGB) {
	bar = getColorOr(l.window.Background, scene.Mix(terminal, scene.GetContrastingColor(terminal), 0.12))
	text = getColorOr(l.window.Foreground, scene.Mix(bar, scene.GetContrastingColor(bar), 0.66))
	divider = getColorOr(l.window.Divider, scene.Mix(bar, scene.GetContrastingColor(bar), 0.07))
	return bar, text, divider
}

func getValueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

func getColorOr(text *string, fallback emulator.RGB) emulator.RGB {
	if text == nil {
		return fallback
	}
	c, _ := protocol.ParseHexColor(*text) // Validate has accepted it
	return c
}

func getPaddingOr(padding *protocol.Padding, s sides) sides {
	p := getValueOr(padding, protocol.Padding{})
	side := func(v *int, fallback float64) float64 { return float64(getValueOr(v, int(fallback))) }
	return sides{side(p.Top, s.top), side(p.Right, s.right), side(p.Bottom, s.bottom), side(p.Left, s.left)}
}
