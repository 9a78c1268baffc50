package encode

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"os/exec"
	"slices"
	"time"
)

// FindFFmpeg returns the program that MP4 and WebM need.
func FindFFmpeg() (string, error) {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return "", errors.New("MP4 and WebM need ffmpeg, which is not on the PATH; install it, or use .gif or .apng")
	}
	return path, nil
}

// MP4 has ffmpeg write H.264.
func MP4(ctx context.Context, path string, v Video) error {
	encoder, err := FindH264Encoder(ctx)
	if err != nil {
		return err
	}
	return runFFmpeg(ctx, path, v, append(getEncoderArgs(encoder), "-movflags", "+faststart", "-f", "mp4")...)
}

// WebM has ffmpeg write VP9.
func WebM(ctx context.Context, path string, v Video) error {
	return runFFmpeg(ctx, path, v, "-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8", "-row-mt", "1", "-crf", "24", "-b:v", "0", "-f", "webm")
}

// runFFmpeg encodes v, whose size must be even, with outputArgs. Frames carry
// their timestamps, so an unchanged screen costs nothing.
func runFFmpeg(ctx context.Context, path string, v Video, outputArgs ...string) error {
	ffmpeg, err := FindFFmpeg()
	if err != nil {
		return err
	}
	cmd := newCommand(ctx, ffmpeg, slices.Concat([]string{
		"-v", "error", "-y", "-probesize", "32", "-analyzeduration", "0", "-f", "ivf", "-i", "pipe:0",
		getTimingOption(ctx, ffmpeg), "passthrough", "-enc_time_base", "1/1000",
		"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv",
	}, outputArgs, []string{"file:" + path})...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	writeErr := writeIVF(pipe, v)
	pipe.Close()
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("ffmpeg failed (%w): %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return writeErr
}

// getTimingOption is -fps_mode, which replaced -vsync in ffmpeg 5.1.
func getTimingOption(ctx context.Context, ffmpeg string) string {
	if help, _ := newCommand(ctx, ffmpeg, "-h", "long").Output(); bytes.Contains(help, []byte("-fps_mode")) {
		return "-fps_mode"
	}
	return "-vsync"
}

// writeIVF sends raw frames in IVF, the simplest container that has timestamps.
func writeIVF(w io.Writer, v Video) error {
	le := binary.LittleEndian
	header := appendShorts([]byte("DKIF\x00\x00\x20\x00I420"), v.Size.X, v.Size.Y)
	header = le.AppendUint64(le.AppendUint32(le.AppendUint32(header, 1000), 1), 0) // milliseconds; length unknown
	if _, err := w.Write(header); err != nil {
		return err
	}
	frame := newYUV(v.Size)
	send := func(at time.Duration) error {
		if _, err := w.Write(le.AppendUint64(le.AppendUint32(nil, uint32(len(frame.pix))), uint64(at.Milliseconds()))); err != nil {
			return err
		}
		_, err := w.Write(frame.pix)
		return err
	}

	var painter stripPainter
	var end time.Duration
	for p := range v.computePatches {
		for _, r := range p.changes {
			for strip := range painter.iterateStrips(p.Image, image.Rect(r.Min.X&^1, r.Min.Y&^1, (r.Max.X+1)&^1, (r.Max.Y+1)&^1)) {
				frame.set(strip)
			}
		}
		if err := send(p.Start); err != nil {
			return err
		}
		end = p.End
	}
	// A frame lasts until the next, so the last one needs a successor.
	return send(end - time.Millisecond)
}
