package demo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"time"

	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/artifact/render/theme"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/protocol"
)

// CheckArgs validates an output's format and a theme.
func CheckArgs(args protocol.DemoArgs) error {
	if args.Output != "" && !render.FormatOf(args.Output).IsVideo() {
		return protocol.Usagef("cannot record to '%s': end it in .gif, .apng, .mp4 or .webm", args.Output)
	}
	if _, err := theme.Resolve(cmp.Or(args.Theme, theme.Default)); err != nil {
		return protocol.Usagef("%v", err)
	}
	return nil
}

// HasRecording reports whether the test started the session that is recorded.
func (r *Recorder) HasRecording() bool { return r.recordings != nil }

// GetOutputPath returns the absolute path that the test's `demo` line names, or "".
func (r *Recorder) GetOutputPath() string { return r.args.Output }

// WriteVideo renders the recording to path. It is called after Close.
func (r *Recorder) WriteVideo(ctx context.Context, path string) (result protocol.ImageResult, err error) {
	if r.err != nil {
		return result, r.err
	}
	options, err := render.NewOptions(render.FormatOf(path), r.args.Canvas, protocol.Playback{})
	if err != nil {
		return result, err
	}
	options.Timing.IdleLimit, options.Timing.FinalHold = replay.End, 0 // the segments hold the screen
	joined, err := joinCasts(r.recordings)
	if err != nil {
		return result, err
	}
	source, err := replay.Open(ctx, bytes.NewReader(joined))
	if err != nil {
		return result, err
	}
	source.Edits = r.timeline.Edits
	source.Initial.Overlay.KeyRow = r.getStyle().ShowKeys
	colors := r.profile.Colors
	if name := r.getStyle().Theme; name != "" {
		colors, _ = theme.Resolve(name) // CheckArgs has accepted it
	}
	if source.Palette, err = config.Palette(colors); err != nil {
		return result, err
	}
	return (&render.Renderer{Style: r.profile.Recording.Style}).Video(ctx, path, source, options)
}

// joinCasts returns one cast that plays the recordings in order, each on a reset terminal.
func joinCasts(recordings []*recording) ([]byte, error) {
	var joined bytes.Buffer
	var offset, end time.Duration
	appendEvent := func(code, data string) {
		_ = json.MarshalWrite(&joined, []any{end.Seconds(), code, data}) // a Reader returns valid UTF-8
		joined.WriteByte('\n')
	}
	for index, recording := range recordings {
		reader, err := cast.NewReader(bytes.NewReader(recording.cast))
		if err != nil {
			return nil, err
		}
		if index == 0 {
			fmt.Fprintf(&joined, `{"version":2,"width":%d,"height":%d}`+"\n", reader.Header.Cols, reader.Header.Rows)
		}
		appendEvent("o", "\x1bc")
		appendEvent("r", fmt.Sprintf("%dx%d", reader.Header.Cols, reader.Header.Rows))
		for offset = end; ; {
			event, err := reader.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			end = offset + event.Time
			appendEvent(event.Code, event.Data)
		}
	}
	return joined.Bytes(), nil
}
