package recorder

import (
	"time"

	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/secret/repaint"
)

// maxScrolledRows bounds the time for which one frame of a flood holds the mutex.
const maxScrolledRows = 1000

// frameState records masked screens in place of the output, once the session has a secret.
type frameState struct {
	painter       *repaint.Painter // nil while raw output is recorded
	timer         *time.Timer      // nil unless a frame is scheduled
	paintDuration time.Duration    // of the last frame
	buffer        []byte
	isClosed      bool

	rawEnd int64             // the transcript's offset at the first frame
	output transcript.Buffer // of all frames
}

// isRepainting starts the painter when the session gets its first secret.
func (r *Recorder) isRepainting() bool {
	if screen := r.options.Terminal.Emulator; r.frames.painter == nil && r.options.Secrets.Stored != nil {
		r.frames.painter, r.frames.rawEnd = repaint.NewPainter(screen.State(), screen.Palette(), maxScrolledRows), r.options.Terminal.Transcript.End()
	}
	return r.frames.painter != nil
}

func (r *Recorder) scheduleFrame() {
	if r.frames.timer == nil {
		r.frames.timer = time.AfterFunc(repaint.GetFrameDelay(r.frames.paintDuration), func() { r.options.Terminal.Locked(r.FlushBufferedOutput) })
	}
}

// FlushBufferedOutput records the masked screen now, if the session has secrets.
func (r *Recorder) FlushBufferedOutput() {
	f, t, secrets := &r.frames, r.options.Terminal, r.options.Secrets
	if f.timer != nil {
		f.timer.Stop()
		f.timer = nil
	}
	if f.isClosed || t.Fault() != nil || !r.isRepainting() {
		return
	}
	start := time.Now()
	f.buffer, secrets.Stored = f.painter.AppendFrame(f.buffer[:0], t.Emulator, secrets.Stored)
	r.write(f.buffer)
	f.output.Append(f.buffer)
	f.paintDuration = time.Since(start)
	if t.Emulator.State().FrameOpen {
		r.scheduleFrame() // the frame may time out without more output
	}
}

// HasPendingFrame reports whether more will be recorded without further output.
func (r *Recorder) HasPendingFrame() bool { return r.frames.timer != nil }

// GetOutputEnd returns the size of the recorded output: the program's own, then any frames.
func (r *Recorder) GetOutputEnd() int64 {
	if r.frames.painter == nil {
		return r.options.Terminal.Transcript.End()
	}
	return r.frames.rawEnd + r.frames.output.End()
}

// ReadOutput returns up to maxBytes of the recorded output at offset, after lostBytes that are no longer kept.
func (r *Recorder) ReadOutput(offset, maxBytes int64) (data []byte, lostBytes int64) {
	source := &r.options.Terminal.Transcript
	end := source.End()
	switch f := &r.frames; {
	case f.painter == nil:
	case offset < f.rawEnd:
		end = f.rawEnd
	default:
		source, offset, end = &f.output, offset-f.rawEnd, f.output.End()
	}
	return source.Slice(offset, min(max(offset, source.End()-transcript.Limit)+maxBytes, end))
}
