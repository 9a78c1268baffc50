package render

import (
	"cmp"
	"image"
	"math"
	"path/filepath"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/encode"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/protocol"
)

// Format is a kind of file.
type Format string

// The formats. Cast and Cast3 are asciicast v2 and v3, which need no drawing.
const (
	SVG   Format = "svg"
	PNG   Format = "png"
	APNG  Format = "apng"
	GIF   Format = "gif"
	MP4   Format = "mp4"
	WebM  Format = "webm"
	Cast  Format = "cast"
	Cast3 Format = "cast3"
)

// FormatOf returns the format that a path's extension names, or "".
func FormatOf(path string) Format {
	switch f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); f {
	case SVG, PNG, APNG, GIF, MP4, WebM, Cast:
		return f
	}
	return ""
}

// IsVideo reports whether the format is an animated image or a video.
func (f Format) IsVideo() bool { return f == APNG || f == GIF || f.usesFFmpeg() }

// IsCast reports whether the format is a version of asciicast.
func (f Format) IsCast() bool { return f == Cast || f == Cast3 }

func (f Format) usesFFmpeg() bool { return f == MP4 || f == WebM }

// Limits on a painted image. A still may be far taller, for a whole history.
const (
	videoDensity   = 2
	maxSide        = 16384
	maxStillPixels = 1 << 30
)

// The default timing of a video.
const (
	defaultIdleLimitSeconds = 5
	defaultFinalHold        = 3 * time.Second
)

// Options holds a command's settings for one file.
type Options struct {
	Format    Format
	Timing    replay.Timing
	Overrides look.Overrides

	zoom        float64
	background  *emulator.RGB // nil for the style's
	transparent bool
}

// NewOptions validates a command's settings against each other and the format.
func NewOptions(format Format, canvas protocol.Canvas, playback protocol.Playback) (Options, error) {
	o := Options{Format: format, zoom: *cmp.Or(canvas.Zoom, new(1.0)), transparent: canvas.Transparent}
	if err := protocol.Normalize(&playback); err != nil {
		return o, err
	}
	positive := func(v float64) bool { return v > 0 && !math.IsInf(v, 0) }
	switch {
	case !positive(o.zoom):
		return o, protocol.OptionError("%s must be finite and above 0", "zoom")
	case !positive(*playback.Speed):
		return o, protocol.OptionError("%s must be finite and above 0", "speed")
	case format.IsCast() && (o.zoom != 1 || canvas.Background != "" || canvas.Transparent):
		return o, protocol.OptionError("%s, %s and %s do not apply to a cast", "zoom", "background", "transparent")
	case format.usesFFmpeg() && canvas.Transparent:
		return o, protocol.OptionError(strings.ToUpper(string(format))+" cannot be transparent; use .apng or .gif, or %s", "background")
	}
	if canvas.Background != "" {
		color, err := protocol.ParseHexColor(canvas.Background)
		if err != nil {
			return o, protocol.OptionError("%s: "+protocol.EscapeFormat(err.Error()), "background")
		}
		o.background = new(emulator.RGB(color))
	}
	if format.usesFFmpeg() {
		if _, err := encode.FindFFmpeg(); err != nil {
			return o, protocol.Usagef("%v", err)
		}
	}
	o.Timing = newTiming(format, playback)
	return o, nil
}

func newTiming(format Format, p protocol.Playback) replay.Timing {
	t := replay.Timing{
		IdleLimit: replay.Seconds(*cmp.Or(p.IdleTimeLimit, new(float64(defaultIdleLimitSeconds)))),
		Speed:     *p.Speed,
		FinalHold: defaultFinalHold,
		Interval:  (time.Second / time.Duration(*p.FPS)).Truncate(time.Millisecond),
	}
	switch format {
	case APNG:
		t.Interval = max(t.Interval, encode.MinAPNGDelay)
	case GIF:
		t.Interval = max(t.Interval, encode.MinGIFDelay)
	}
	return t
}

func (o Options) newLook(style *protocol.ImageStyle) (*look.Look, error) {
	l, err := look.New(style)
	if err != nil {
		return nil, protocol.Usagef("recording.style.%v", err)
	}
	l.Transparent, l.Canvas, l.Overrides = o.transparent, *cmp.Or(o.background, &l.Canvas), o.Overrides
	return &l, nil
}

func (o Options) getScale() float64 {
	if o.Format.IsVideo() && o.Overrides.ImageSize == (image.Point{}) {
		return o.zoom * videoDensity
	}
	return o.zoom
}

func (o Options) getImageSize(l *look.Look, cols, rows int) (image.Point, error) {
	size := l.Size(cols, rows, o.getScale())
	if size.X > maxSide || (o.Format.IsVideo() && size.Y > maxSide) || int64(size.X)*int64(size.Y) > maxStillPixels {
		return size, protocol.Usagef("the image would be too large, at %dx%d pixels", size.X, size.Y).WithHint(protocol.HintOptions, "lower %s", "zoom")
	}
	if o.Format.usesFFmpeg() { // chroma comes in blocks of two by two
		size = size.Add(size.Mod(image.Rect(0, 0, 2, 2)))
	}
	return size, nil
}
