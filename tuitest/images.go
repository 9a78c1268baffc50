package tuitest

import (
	"context"

	"tuitest.example/tui-test/protocol"
)

// Screenshot saves the screen as PNG if path ends in .png, and otherwise as SVG.
// It takes [Full], [Zoom], [Background] and [Transparent].
func (t *Terminal) Screenshot(ctx context.Context, path string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.Screenshot, protocol.ScreenshotArgs{Path: path}, opts...)
}

// StartRecording starts a .gif, .png, .mp4 or .cast. It takes [FPS], [Speed],
// [IdleTimeLimit], [Zoom], [Background] and [Transparent].
func (t *Terminal) StartRecording(ctx context.Context, path string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.RecordStart, protocol.RecordArgs{Path: path}, opts...)
}

// PauseRecording leaves what follows out of the video. The terminal keeps running.
func (t *Terminal) PauseRecording(ctx context.Context) error {
	return callWithoutResult(ctx, t, protocol.RecordPause, protocol.None{})
}

// ResumeRecording continues a paused video from the current screen.
func (t *Terminal) ResumeRecording(ctx context.Context) error {
	return callWithoutResult(ctx, t, protocol.RecordResume, protocol.None{})
}

// StopRecording writes the file, and returns its path.
func (t *Terminal) StopRecording(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.RecordStop, protocol.None{})
	return result.Path, err
}

// Recording is the asciicast of the whole session. Unless the session was joined
// with [Attach], it can still be read after Close.
func (t *Terminal) Recording(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.ReadRecording, protocol.None{})
	return result.Text, err
}
