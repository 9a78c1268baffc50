// Package render makes screenshots and videos of terminals, and knows nothing
// of sessions. A scene (package scene) is captured from a screen or replayed
// from a cast (replay), placed (look), and then either written as SVG (svg) or
// painted (raster, glyph, shape) and compressed (encode).
package render

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"tuitest.example/tui-test/internal/artifact/render/encode"
	"tuitest.example/tui-test/internal/artifact/render/glyph"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/raster"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/artifact/render/svg"
	"tuitest.example/tui-test/protocol"
)

// Renderer draws in one style, and keeps its fonts and glyphs between
// images. It is safe for concurrent use.
type Renderer struct {
	Style *protocol.ImageStyle // nil for the default

	mu    sync.Mutex
	fonts *glyph.Fonts
}

// Still writes a scene to a file as SVG or PNG.
func (r *Renderer) Still(path string, s *scene.Scene, o Options) (protocol.ImageResult, error) {
	l, err := o.newLook(r.Style)
	if err != nil {
		return protocol.ImageResult{}, err
	}
	if o.Format == SVG {
		return protocol.ImageResult{Path: path}, writeFile(path, func(f *os.File) error { return svg.Write(f, s, l, o.zoom) })
	}
	canvas, err := r.newCanvas(l, o, s.Cols, len(s.Rows))
	if err != nil {
		return protocol.ImageResult{}, err
	}
	err = writeFile(path, func(f *os.File) error { return encode.PNG(f, canvas.NewImage(s)) })
	return r.buildResult(path, canvas), err
}

// Video writes a cast to a file as APNG, GIF, MP4 or WebM.
func (r *Renderer) Video(ctx context.Context, path string, c *replay.Cast, o Options) (protocol.ImageResult, error) {
	canvas, err := r.newVideoCanvas(c, &o)
	if err != nil {
		return protocol.ImageResult{}, err
	}
	var playErr error
	video := encode.Video{Size: canvas.Size, Transparent: canvas.Look.Transparent, Frames: func(yield func(encode.Frame) bool) {
		playErr = c.Play(ctx, o.Timing, func(frame replay.Frame) bool {
			return yield(encode.Frame{Image: canvas.NewImage(frame.Scene), Start: frame.Start, End: frame.End})
		})
	}}
	err = writeFile(path, func(f *os.File) (err error) {
		switch o.Format {
		case GIF:
			err = encode.GIF(f, video)
		case MP4:
			err = encode.MP4(ctx, f.Name(), video)
		case WebM:
			err = encode.WebM(ctx, f.Name(), video)
		default:
			err = encode.APNG(f, video)
		}
		return cmp.Or(playErr, err)
	})
	return r.buildResult(path, canvas), err
}

// newVideoCanvas returns a canvas that fits every frame of c, and completes o.Timing from the style.
func (r *Renderer) newVideoCanvas(c *replay.Cast, o *Options) (*raster.Canvas, error) {
	l, err := o.newLook(r.Style)
	if err != nil {
		return nil, err
	}
	o.Timing.BlinkInterval = l.BlinkInterval
	rowCount := c.MaxRows
	if c.Initial.Overlay.KeyRow {
		rowCount++
	}
	return r.newCanvas(l, *o, c.MaxCols, rowCount)
}

// CheckSize reports whether images of a terminal of this size can be painted.
func (r *Renderer) CheckSize(cols, rows int, o Options) error {
	l, err := o.newLook(r.Style)
	if err == nil {
		_, err = o.getImageSize(l, cols, rows)
	}
	return err
}

func (r *Renderer) newCanvas(l *look.Look, o Options, cols, rows int) (*raster.Canvas, error) {
	size, err := o.getImageSize(l, cols, rows)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fonts == nil {
		r.fonts = glyph.NewFonts(l)
	}
	return &raster.Canvas{Look: l, Fonts: r.fonts, Scale: o.getScale(), Size: size}, nil
}

func (r *Renderer) buildResult(path string, canvas *raster.Canvas) protocol.ImageResult {
	rendered := protocol.ImageResult{Path: path}
	for _, problem := range canvas.Fonts.Problems {
		rendered.AddWarning(problem)
	}
	if missing := canvas.Missing(); len(missing) > 0 {
		rendered.AddWarning(describeMissing(missing))
	}
	if rendered.Warning != "" { // search again next time, as the user may install a font
		r.mu.Lock()
		defer r.mu.Unlock()
		r.fonts = nil
	}
	return rendered
}

func describeMissing(clusters []string) string {
	const maxListed = 8
	var names []string
	for _, cluster := range clusters[:min(len(clusters), maxListed)] {
		names = append(names, strings.Trim(fmt.Sprintf("%U", []rune(cluster)), "[]"))
	}
	if more := len(clusters) - maxListed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return "drew a box for characters that no font has: " + strings.Join(names, ", ") +
		"; install a font with them (Noto, or a Nerd Font for icons), or list one in [recording.style.font] files"
}
