// Package images handles screenshots and recordings.
package images

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/engine/handler/inspect"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// captureSuffix names the cast that a video is made from. It remains if the
// session ends, or the export fails.
const captureSuffix = ".tui-test.cast"

// state is a session's renderer and recording.
type state struct {
	renderer        *render.Renderer // created on first use
	activeRecording *recording
}

// recording lasts from `record start` until its file is written.
type recording struct {
	path     string
	options  render.Options
	progress float64
	isPaused bool
}

func getRenderer(s *session.Session) *render.Renderer {
	st := session.GetExtension[state](s)
	if st.renderer == nil {
		st.renderer = &render.Renderer{Style: s.Plan.Profile.Recording.Style}
	}
	return st.renderer
}

// TakeScreenshot handles protocol.Screenshot.
func TakeScreenshot(s *session.Session, c *session.Call, args *protocol.ScreenshotArgs) (result protocol.ImageResult, err error) {
	path, err := args.Target()
	if err != nil {
		return result, err
	}
	if path == "" {
		text, err := inspect.GetText(s, c, &protocol.TextArgs{Full: args.Full})
		return protocol.ImageResult{Text: &text.Text}, err
	}
	format := cmp.Or(render.FormatOf(path), render.SVG)
	if format != render.SVG && format != render.PNG || slices.Contains([]string{".jpg", ".jpeg", ".webp"}, strings.ToLower(filepath.Ext(path))) {
		return result, protocol.Usagef("cannot save a screenshot as '%s': end it in .svg or .png", path)
	}
	options, err := render.NewOptions(format, args.Canvas, protocol.Playback{})
	if err != nil {
		return result, err
	}
	captured, renderer := captureScene(s, args.Full), getRenderer(s)
	s.Unlocked(func() { result, err = renderer.Still(c.Caller.Abs(path), captured, options) })
	return result, err
}

func captureScene(s *session.Session, full bool) *scene.Scene {
	view := scene.View{Full: full}
	for _, span := range s.Highlights {
		if !full {
			span.Row += s.GetViewOffset()
		}
		view.Highlights = append(view.Highlights, span)
	}
	if full {
		return scene.Capture(s.Secrets.Stored.Screen(s.Emulator), view)
	}
	return scene.Capture(s.GetMessageScreen(), view)
}

// StartRecording handles protocol.RecordStart.
func StartRecording(s *session.Session, c *session.Call, args *protocol.RecordArgs) (err error) {
	st := session.GetExtension[state](s)
	if st.activeRecording != nil {
		return protocol.Usagef("a recording is already active, to %s", st.activeRecording.path).WithHint(protocol.HintStopRecording)
	}
	format := cmp.Or(render.Format(args.Format), render.FormatOf(args.Path))
	switch format {
	case render.PNG:
		format = render.APNG
	case render.SVG, "":
		return protocol.OptionError("cannot record to '"+protocol.EscapeFormat(args.Path)+"': end it in .png, .apng, .gif, .mp4, .webm or .cast, or give %s", "format")
	}
	r := &recording{path: c.Caller.Abs(args.Path)}
	if r.options, err = render.NewOptions(format, args.Canvas, args.Playback); err != nil {
		return err
	}
	castPath := r.path
	if size := s.Emulator.State(); format.IsVideo() {
		castPath += captureSuffix
		err = getRenderer(s).CheckSize(size.Cols, size.Rows, r.options)
	}
	if err == nil {
		err = render.Prepare(r.path)
	}
	if err == nil {
		err = s.Recorder.StartClip(castPath, format.IsVideo(), format == render.Cast3)
	}
	if err == nil {
		st.activeRecording = r
	}
	return err
}

// StopRecording handles protocol.RecordStop.
func StopRecording(s *session.Session, c *session.Call, _ *protocol.None) (result protocol.ImageResult, err error) {
	if s.Recorder.Clip == nil {
		return result, newNoRecordingError()
	}
	st := session.GetExtension[state](s)
	defer func() { st.activeRecording = nil }()
	r, renderer := st.activeRecording, getRenderer(s)
	isVideo := r.options.Format.IsVideo()
	clip := s.Recorder.StopClip()
	s.Unlocked(func() {
		if result.Path, err = r.path, clip.Close(); err == nil && isVideo {
			result, err = r.exportVideo(c.Context, s, clip.Path(), renderer)
		}
	})
	if err != nil && isVideo {
		err = protocol.Errorf(protocol.KindInternal, "cannot write %s: %v\nthe recording is kept; `tui-test render %s OUT` makes a video of it", r.path, err, clip.Path())
	}
	return result, err
}

// exportVideo takes the mutex only to store its progress.
func (r *recording) exportVideo(ctx context.Context, s *session.Session, castPath string, renderer *render.Renderer) (result protocol.ImageResult, err error) {
	file, err := os.Open(castPath)
	if err != nil {
		return result, err
	}
	playback, err := replay.Open(ctx, file)
	if err == nil {
		playback.Palette, playback.Segments = s.Plan.Palette, getPauseSegments()
		playback.Progress = func(fraction float64) { s.Locked(func() { r.progress = fraction }) }
		result, err = renderer.Video(ctx, r.path, playback, r.options)
	}
	file.Close()
	if err == nil {
		_ = os.Remove(castPath) // the video is complete even if this fails
	}
	return result, err
}

// GetProgress handles protocol.RecordProgress.
func GetProgress(s *session.Session, _ *session.Call, _ *protocol.None) (progress protocol.Progress, _ error) {
	if r := session.GetExtension[state](s).activeRecording; r != nil {
		progress.Done = r.progress
	}
	return progress, nil
}

// FlushRecording handles protocol.FlushRecording.
func FlushRecording(s *session.Session, _ *session.Call, _ *protocol.None) (result protocol.Path, err error) {
	writer := s.Recorder.Cast
	if writer == nil {
		return result, protocol.Errorf(protocol.KindNoSession, "no recording for session '%s'", s.Name)
	}
	s.Recorder.FlushBufferedOutput()
	s.Unlocked(func() { err = writer.Flush() })
	return protocol.Path{Path: writer.Path()}, err
}
