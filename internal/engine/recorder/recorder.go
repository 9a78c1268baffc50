// Package recorder copies a session's output to its casts and its traffic log,
// or masked screens in its place once the session has a secret. It never blocks
// on the disk. The terminal's mutex guards it.
package recorder

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/secret"
	"tuitest.example/tui-test/internal/secret/repaint"
)

// Recorder writes to the always-on cast and to any clip.
type Recorder struct {
	Cast *cast.Writer // the always-on recording; nil if it is disabled
	Clip *Clip        // the recording that `record start` began, or nil

	options Options
	writers []*cast.Writer
	frames  frameState
}

// Options connects a Recorder to its session.
type Options struct {
	Terminal *terminal.Terminal
	Secrets  *secret.Store
	Log      *trafficlog.Log
	Palette  *emulator.Palette // that the session started with
	Env      map[string]string // for the header of each cast
	// GetScrolledView returns the unmasked view if it is scrolled back, or else nil.
	GetScrolledView func() emulator.Screen
}

// New returns a Recorder with no casts.
func New(options Options) *Recorder { return &Recorder{options: options} }

// GetPath returns the path of the always-on cast, or "".
func (r *Recorder) GetPath() string {
	if r.Cast == nil {
		return ""
	}
	return r.Cast.Path()
}

// AddCast creates a cast that receives all later output. It fills in the size,
// Env and NeedScreen of options.
func (r *Recorder) AddCast(options cast.Options) (w *cast.Writer, err error) {
	t := r.options.Terminal
	size := t.Emulator.State()
	options.Cols, options.Rows, options.Env = size.Cols, size.Rows, r.options.Env
	options.NeedScreen = func() {
		t.Locked(func() {
			size := t.Emulator.State()
			w.Screen(time.Now(), size.Cols, size.Rows, r.dumpScreen(t.Emulator))
		})
	}
	w, err = cast.Create(options)
	if err == nil {
		r.writers = append(r.writers, w)
	}
	return w, err
}

// dumpScreen returns output that redraws the masked screen from scratch.
func (r *Recorder) dumpScreen(screen emulator.Screen) []byte {
	if r.isRepainting() {
		r.FlushBufferedOutput() // the next frame is a change from this screen
		return repaint.AppendKeyframe(nil, screen, r.options.Palette, r.options.Secrets.Stored)
	}
	return emulator.AppendPalette(emulator.Dump(screen), r.options.Palette, screen.Palette())
}

// RecordOutput is called before the emulator receives p.
func (r *Recorder) RecordOutput(p []byte) {
	if r.isRepainting() {
		r.scheduleFrame()
	} else {
		r.write(p)
	}
}

func (r *Recorder) write(p []byte) {
	r.options.Log.Bytes(trafficlog.Read, p)
	for _, w := range r.writers {
		if r.Clip == nil || w != r.Clip.Writer || !r.Clip.isScrolled {
			w.Output(r.options.Terminal.LastOutputTime(), p)
		}
	}
}

// RecordResize is called after the emulator is resized.
func (r *Recorder) RecordResize(cols, rows int) {
	for _, w := range r.writers {
		w.Resize(r.options.Terminal.LastOutputTime(), cols, rows)
	}
	if r.isRepainting() {
		r.frames.painter.NoteResize(r.options.Terminal.Emulator.State())
		r.scheduleFrame()
	}
	r.RecordScroll() // a resize returns the view to the live screen
}

// RecordMarker adds a labelled marker to every cast.
func (r *Recorder) RecordMarker(label string) {
	r.RecordUnmaskedMarker(r.options.Secrets.MaskText(label))
}

// RecordUnmaskedMarker is RecordMarker for a generated label, which must be found again verbatim.
func (r *Recorder) RecordUnmaskedMarker(label string) {
	r.FlushBufferedOutput()
	for _, w := range r.writers {
		w.Mark(time.Now(), label)
	}
}

// Close takes the mutex. A cast that cannot be finished is valid up to that
// point, so its error is only logged.
func (r *Recorder) Close() {
	var writers []*cast.Writer
	r.options.Terminal.Locked(func() {
		r.FlushBufferedOutput()
		writers, r.writers, r.frames.isClosed = r.writers, nil, true
	})
	for _, w := range writers {
		if err := w.Close(); err != nil {
			r.options.Log.Eventf("%v", err)
		}
	}
}
