package render

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tuitest.example/tui-test/internal/artifact/render/encode"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/protocol"
)

// FrameNamePattern is the glob that matches the files that WriteFrames writes.
const FrameNamePattern = "frame-[0-9][0-9][0-9][0-9][0-9][0-9].png"

// WriteFrames writes a PNG file into directory for each Timing.Interval of a cast.
func (r *Renderer) WriteFrames(ctx context.Context, directory string, c *replay.Cast, o Options) (protocol.ImageResult, error) {
	canvas, err := r.newVideoCanvas(c, &o)
	if err != nil {
		return protocol.ImageResult{}, err
	}
	var encoded bytes.Buffer
	frameCount := 0
	playErr := c.Play(ctx, o.Timing, func(frame replay.Frame) bool {
		encoded.Reset()
		if err = encode.CheckFrameCount(int(frame.End / o.Timing.Interval)); err == nil {
			err = encode.PNG(&encoded, canvas.NewImage(frame.Scene))
		}
		for err == nil && time.Duration(frameCount)*o.Timing.Interval < frame.End {
			frameCount++
			err = os.WriteFile(filepath.Join(directory, fmt.Sprintf("frame-%06d.png", frameCount)), encoded.Bytes(), 0o666)
		}
		return err == nil
	})
	return r.buildResult(directory, canvas), cmp.Or(playErr, err)
}
