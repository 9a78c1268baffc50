package protocol

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"strings"
)

// ImageStyle is the appearance of screenshots and videos: the [recording.style]
// table of tui-test.toml. A nil field keeps its default. Lengths are pixels at
// zoom 1, and colours are #rgb or #rrggbb.
type ImageStyle struct {
	FontSize         *float64     `json:"font_size,omitempty"`
	TitleFontSize    *float64     `json:"title_font_size,omitempty"`
	CanvasBackground *string      `json:"canvas_background,omitempty"`
	CanvasPadding    *Padding     `json:"canvas_padding,omitempty"`
	ContentPadding   *Padding     `json:"content_padding,omitempty"`
	Font             *FontStyle   `json:"font,omitempty"`
	Window           *WindowStyle `json:"window,omitempty"`
	Border           *BorderStyle `json:"border,omitempty"`
	Shadow           *ShadowStyle `json:"shadow,omitempty"`
	Cursor           *CursorStyle `json:"cursor,omitempty"`
}

// CursorStyle says how videos show a cursor whose shape is a blinking one.
type CursorStyle struct {
	Blink *bool `json:"blink,omitempty"`
	// BlinkIntervalMS is the duration of one phase, visible or hidden.
	BlinkIntervalMS *int64 `json:"blink_interval_ms,omitempty" min:"1"`
}

// FontStyle chooses the fonts. A family is a CSS list of names.
type FontStyle struct {
	Family     *string `json:"family,omitempty"`
	Bold       *string `json:"bold,omitempty"`
	Italic     *string `json:"italic,omitempty"`
	BoldItalic *string `json:"bold_italic,omitempty"`
	// Files are font files for PNG and video, tried before installed fonts.
	Files []string `json:"files,omitempty"`
}

// WindowStyle is the appearance of the title bar.
type WindowStyle struct {
	TitleBar      *bool   `json:"title_bar,omitempty"`
	TrafficLights *bool   `json:"traffic_lights,omitempty"`
	Background    *string `json:"background,omitempty"`
	Foreground    *string `json:"foreground,omitempty"`
	Divider       *string `json:"divider,omitempty"`
}

// BorderStyle is the window's outline.
type BorderStyle struct {
	Width  *float64 `json:"width,omitempty" max:"10000"`
	Color  *string  `json:"color,omitempty"`
	Radius *float64 `json:"radius,omitempty" max:"10000"`
}

// ShadowStyle is the shadow that the window casts on the canvas.
type ShadowStyle struct {
	Enabled *bool    `json:"enabled,omitempty"`
	Color   *string  `json:"color,omitempty"`
	Offset  *float64 `json:"offset,omitempty" max:"10000"`
	Spread  *float64 `json:"spread,omitempty" max:"10000"`
}

// Padding is the space on each side of something. Package config turns
// the one-integer form of tui-test.toml into this.
type Padding struct {
	Top    *int `json:"top,omitempty" max:"10000"`
	Right  *int `json:"right,omitempty" max:"10000"`
	Bottom *int `json:"bottom,omitempty" max:"10000"`
	Left   *int `json:"left,omitempty" max:"10000"`
}

// UnmarshalJSON also accepts one integer for all four sides.
func (p *Padding) UnmarshalJSON(data []byte) error {
	if size := 0; Unmarshal(data, &size) == nil {
		*p = Padding{&size, &size, &size, &size}
		return nil
	}
	type sides Padding // without this method
	return UnmarshalStrict(data, (*sides)(p))
}

const maxFontSize = 1000

// Validate returns a *FieldError for the first invalid value.
func (s *ImageStyle) Validate() error {
	if s == nil {
		return nil
	}
	window, border, shadow := cmp.Or(s.Window, &WindowStyle{}), cmp.Or(s.Border, &BorderStyle{}), cmp.Or(s.Shadow, &ShadowStyle{})
	if err := cmp.Or(
		CheckFields(s),
		checkFontSize(s.FontSize, "font_size"),
		checkFontSize(s.TitleFontSize, "title_font_size"),
		checkColor(s.CanvasBackground, "canvas_background"),
		checkColor(window.Background, "window", "background"),
		checkColor(window.Foreground, "window", "foreground"),
		checkColor(window.Divider, "window", "divider"),
		checkColor(border.Color, "border", "color"),
		checkColor(shadow.Color, "shadow", "color"),
	); err != nil {
		return err
	}
	return nil
}

func checkFontSize(size *float64, path ...string) *FieldError {
	if size == nil || *size > 0 && *size <= maxFontSize {
		return nil
	}
	return &FieldError{path, fmt.Errorf("must be above 0 and at most %d, not %v", maxFontSize, *size)}
}

func checkColor(color *string, path ...string) *FieldError {
	if color == nil {
		return nil
	}
	if _, err := ParseHexColor(*color); err != nil {
		return &FieldError{path, err}
	}
	return nil
}

// ParseHexColor reads #rgb or #rrggbb, with or without the #.
func ParseHexColor(s string) (struct{ R, G, B uint8 }, error) {
	digits := strings.TrimPrefix(strings.TrimSpace(s), "#")
	if d := digits; len(d) == 3 {
		digits = string([]byte{d[0], d[0], d[1], d[1], d[2], d[2]})
	}
	b, err := hex.DecodeString(digits)
	if err != nil || len(b) != 3 {
		return struct{ R, G, B uint8 }{}, fmt.Errorf("invalid hex color %q: write #rgb or #rrggbb", s)
	}
	return struct{ R, G, B uint8 }{b[0], b[1], b[2]}, nil
}
