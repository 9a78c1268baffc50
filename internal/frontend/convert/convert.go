// Package convert implements `render`: it turns a cast file into an image or a video.
package convert

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/protocol"
)

// Conversion is an open cast, and what to make of it.
type Conversion struct {
	args        protocol.RenderArgs
	format      render.Format
	outputPath  string
	file        *os.File
	isTemporary bool // file is a copy of a pipe
	percentDone atomic.Int32
}

// Open validates args and opens the cast. A pipe is copied to a temporary file,
// because a cast is read more than once.
func Open(args protocol.RenderArgs, caller protocol.Caller, stdin io.Reader) (*Conversion, error) {
	c := &Conversion{args: args, format: cmp.Or(render.Format(args.Format), render.FormatOf(args.Out)), outputPath: caller.Abs(args.Out)}
	switch {
	case c.format == "" || c.format.IsCast():
		return nil, protocol.Usagef("cannot render to '%s': end it in .svg, .png, .apng, .gif, .mp4 or .webm, or give --format", args.Out)
	case c.format.IsVideo() && (args.At != nil || args.Full):
		return nil, protocol.Usagef("--at and --full are for a still image; render to .svg or .png")
	case !c.format.IsVideo() && args.Playback != (protocol.Playback{}):
		return nil, protocol.Usagef("--fps, --speed and --idle-time-limit are for a video; render to .apng, .gif, .mp4 or .webm")
	case args.Cast == "-":
		return c, c.copyToTemporaryFile(stdin)
	}
	file, err := os.Open(caller.Abs(args.Cast))
	if err != nil {
		return nil, protocol.Usagef("%v", err)
	}
	castInfo, _ := file.Stat() // if this fails, so will reading
	if outputInfo, err := os.Stat(c.outputPath); err == nil && os.SameFile(castInfo, outputInfo) {
		file.Close()
		return nil, protocol.Usagef("%s would be overwritten; render to another file", args.Cast)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		defer file.Close()
		return c, c.copyToTemporaryFile(file)
	}
	c.file = file
	return c, nil
}

func (c *Conversion) copyToTemporaryFile(source io.Reader) (err error) {
	if c.file, err = os.CreateTemp("", "tui-test-*.cast"); err != nil {
		return err
	}
	c.isTemporary = true
	_ = os.Remove(c.file.Name()) // where an open file can be removed, a killed process then leaves nothing
	if _, err = io.Copy(c.file, source); err != nil {
		c.Close()
	}
	return err
}

// Close closes the cast.
func (c *Conversion) Close() {
	if c.file.Close(); c.isTemporary {
		os.Remove(c.file.Name())
	}
}

// GetProgress returns the fraction of Run that is done. It may be called concurrently with Run.
func (c *Conversion) GetProgress() float64 { return float64(c.percentDone.Load()) / 100 }

// Run writes the output in the style of profile, whose colours apply unless the cast has a theme.
func (c *Conversion) Run(ctx context.Context, profile protocol.Profile) (result protocol.ImageResult, err error) {
	source, err := replay.Open(ctx, c.file)
	if err != nil {
		return result, protocol.Usagef("%s: %v", c.args.Cast, err)
	}
	source.Progress = func(fraction float64) { c.percentDone.Store(int32(fraction * 100)) }
	if source.Palette == emulator.DefaultPalette() {
		if source.Palette, err = config.Palette(profile.Colors); err != nil {
			return result, err
		}
	}
	result, err = c.writeOutput(ctx, &render.Renderer{Style: profile.Recording.Style}, source)
	if source.TruncatedLine > 0 {
		result.AddWarning(fmt.Sprintf("%s: line %d is incomplete, so the cast was rendered up to the previous event", c.args.Cast, source.TruncatedLine))
	}
	return result, err
}

func (c *Conversion) writeOutput(ctx context.Context, renderer *render.Renderer, source *replay.Cast) (result protocol.ImageResult, err error) {
	playback := c.args.Playback
	if playback.IdleTimeLimit == nil && source.IdleTimeLimit > 0 {
		playback.IdleTimeLimit = new(source.IdleTimeLimit.Seconds())
	}
	options, err := render.NewOptions(c.format, c.args.Canvas, playback)
	if err != nil {
		return result, err
	}
	if c.format.IsVideo() {
		return renderer.Video(ctx, c.outputPath, source, options)
	}
	at := replay.End
	if c.args.At != nil {
		at = replay.Seconds(*c.args.At)
	}
	still, err := source.At(ctx, at, c.args.Full)
	if err != nil {
		return result, err
	}
	return renderer.Still(c.outputPath, still, options)
}
