package recorder

import (
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/engine/probe"
)

// Clip is a cast that starts in the middle of a session.
type Clip struct {
	*cast.Writer
	startTime time.Time
	isVideo   bool
	// While the view is scrolled back, a video gets repaints of it in place of the output.
	isScrolled bool

	// A clip that starts inside a synchronized frame has missed part of it.
	insideFrame bool
	frameNumber uint64
}

// StartClip starts r.Clip with the current screen. isVideo says that a video
// will be made of it, and isV3 selects asciicast v3.
func (r *Recorder) StartClip(path string, isVideo, isV3 bool) error {
	now := time.Now()
	w, err := r.AddCast(cast.Options{Path: path, Start: now, V3: isV3})
	if err == nil {
		r.Clip = &Clip{Writer: w, startTime: now, isVideo: isVideo}
		r.repaintClip(now)
	}
	return err
}

// StopClip detaches r.Clip, which the caller closes. A video ends on
// the current screen, including any history that a resize brought into view.
func (r *Recorder) StopClip() *Clip {
	clip := r.Clip
	r.FlushBufferedOutput()
	if clip.isVideo {
		r.repaintClip(probe.Latest(clip.startTime, r.options.Terminal.LastOutputTime()))
	}
	r.Clip, r.writers = nil, slices.DeleteFunc(r.writers, func(w *cast.Writer) bool { return w == clip.Writer })
	return clip
}

// repaintClip records the current screen. If a synchronized frame is open, the
// rest of it stays hidden until UpdateClip records the finished frame.
func (r *Recorder) repaintClip(at time.Time) {
	clip, screen := r.Clip, r.options.Terminal.Emulator
	state := screen.State()
	view := r.getClipView()
	if clip.isScrolled = view != nil; view == nil {
		view = screen
	}
	// The profile's colours are included for whatever plays the cast.
	output := emulator.AppendPalette(r.dumpScreen(view), new(emulator.DefaultPalette()), screen.Palette())
	if clip.insideFrame, clip.frameNumber = state.FrameOpen && !clip.isScrolled && !r.isRepainting(), state.Frames; clip.insideFrame {
		output = append(output, ansi.SetModeSynchronizedOutput...)
	}
	clip.Output(at, output)
}

// getClipView returns the view if r.Clip is a video and the view is scrolled back, or else nil.
func (r *Recorder) getClipView() emulator.Screen {
	if !r.Clip.isVideo {
		return nil
	}
	return r.options.GetScrolledView()
}

// UpdateClip is called after the emulator has received output.
func (r *Recorder) UpdateClip(state emulator.State) {
	if clip := r.Clip; clip != nil && (clip.isScrolled || clip.insideFrame && (!state.FrameOpen || state.Frames != clip.frameNumber)) {
		r.repaintClip(r.options.Terminal.LastOutputTime())
	}
}

// RecordScroll is called after the view may have moved.
func (r *Recorder) RecordScroll() {
	if r.Clip != nil && (r.Clip.isScrolled || r.getClipView() != nil) {
		r.repaintClip(time.Now())
	}
}
