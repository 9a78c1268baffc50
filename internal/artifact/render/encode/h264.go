package encode

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
)

// FindH264Encoder returns the name of the best H.264 encoder that works in the installed ffmpeg.
func FindH264Encoder(ctx context.Context) (string, error) {
	ffmpeg, err := FindFFmpeg()
	if err != nil {
		return "", err
	}
	listing, err := newCommand(ctx, ffmpeg, "-hide_banner", "-encoders").Output()
	if err != nil {
		return "", fmt.Errorf("%s -encoders failed: %w", ffmpeg, err)
	}
	for _, encoder := range []string{"libx264", "libopenh264", "h264_videotoolbox", "h264_mf", "h264_nvenc", "h264_qsv", "h264_amf", "h264_v4l2m2m"} {
		// A build lists its hardware encoders whether or not the hardware is present.
		if bytes.Contains(listing, []byte(" "+encoder+" ")) && (strings.HasPrefix(encoder, "lib") || canEncode(ctx, ffmpeg, encoder)) {
			return encoder, nil
		}
	}
	return "", fmt.Errorf("MP4 needs an H.264 encoder, and %s has none that works; install an ffmpeg with libx264 or libopenh264, or use .gif or .apng", ffmpeg)
}

func canEncode(ctx context.Context, ffmpeg, encoder string) bool {
	input := []string{"-v", "error", "-f", "lavfi", "-i", "color=size=640x480,format=yuv420p", "-frames:v", "1"}
	return newCommand(ctx, ffmpeg, slices.Concat(input, getEncoderArgs(encoder), []string{"-f", "null", "-"})...).Run() == nil
}

// getEncoderArgs selects an H.264 encoder, at a quality that keeps text sharp.
func getEncoderArgs(encoder string) []string {
	if encoder == "libx264" {
		return []string{"-c:v", encoder, "-preset", "superfast", "-crf", "18", "-bf", "0"}
	}
	return []string{"-c:v", encoder, "-b:v", "8M", "-bf", "0"}
}
