package session

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// Default limits on output in replies.
const (
	DefaultOutputBytes = 32 << 10
	FailureOutputBytes = 4 << 10
)

// maxReplayEvents bounds the remembered resizes and command ends.
const maxReplayEvents = 1024

// replayState is what a replay of the transcript needs beyond its bytes.
type replayState struct {
	sizes       []pastSize
	commandEnds []int64
	cached      ReplayedSpan
}

// pastSize is the terminal's size up to an offset in the transcript.
type pastSize struct {
	endOffset  int64
	cols, rows int
}

func appendBounded[T any](list []T, value T) []T {
	return append(list[max(len(list)+1-maxReplayEvents, 0):], value)
}

func (r *replayState) noteSize(endOffset int64, state emulator.State) {
	r.sizes = appendBounded(r.sizes, pastSize{endOffset, state.Cols, state.Rows})
}

// WasResized reports whether the terminal has been resized since it started.
func (s *Session) WasResized() bool { return len(s.replay.sizes) > 0 }

func (r *replayState) noteCommandEnd(offset int64) {
	r.commandEnds = appendBounded(r.commandEnds, offset)
}

// SpanReplay turns a span into text incrementally, as the span grows.
type SpanReplay struct {
	Start     int64
	Text      string
	LostBytes int64 // that the transcript no longer held

	offset int64
	replay *transcript.Replay
}

// NewSpanReplay uses the largest size that span was written at, since the effect
// of a carriage return or a cursor movement depends on it.
func (s *Session) NewSpanReplay(span transcript.Span) *SpanReplay {
	cols, rows, includesCurrentSize := 0, 0, true
	for _, size := range s.replay.sizes {
		if size.endOffset > span.From.Offset && includesCurrentSize {
			cols, rows = max(cols, size.cols), max(rows, size.rows)
			includesCurrentSize = span.To == transcript.Unfinished || size.endOffset < span.To
		}
	}
	if state := s.Emulator.State(); includesCurrentSize {
		cols, rows = max(cols, state.Cols), max(rows, state.Rows)
	}
	return &SpanReplay{Start: span.From.Offset, offset: span.From.Offset, replay: transcript.NewReplay(cols, rows, span.From.Start)}
}

// Advance replays up to the offset end, without the mutex, and reports whether there was new output.
func (r *SpanReplay) Advance(s *Session, end int64) bool {
	if end == transcript.Unfinished {
		end = s.Transcript.End()
	}
	raw, lost := s.Transcript.Slice(r.offset, end)
	start, commandEnds := r.offset+lost, s.replay.commandEnds
	if lost > 0 {
		r.replay.Feed([]byte{ansi.CAN}) // the end of an open sequence may have been lost
	}
	if r.offset, r.LostBytes = end, r.LostBytes+lost; len(raw) == 0 {
		return false
	}
	s.Unlocked(func() {
		first, _ := slices.BinarySearch(commandEnds, start+1)
		for _, offset := range commandEnds[first:] {
			if offset <= end {
				r.replay.Feed(raw[:offset-start])
				r.replay.NoteCommandEnd()
				raw, start = raw[offset-start:], offset
			}
		}
		r.replay.Feed(raw)
		r.Text = string(r.replay.Text())
	})
	return true
}

// ReplayedSpan is a span as unmasked text.
type ReplayedSpan struct {
	transcript.Span
	Text      string
	LostBytes int64
}

// ReplaySpan caches its last result, as one command's output is often read several times.
func (s *Session) ReplaySpan(span transcript.Span) ReplayedSpan {
	if span.To == transcript.Unfinished || s.replay.cached.Span != span {
		replay := s.NewSpanReplay(span)
		replay.Advance(s, span.To)
		s.replay.cached = ReplayedSpan{span, replay.Text, replay.LostBytes}
	}
	return s.replay.cached
}

// GetSpanText returns a span as masked, filtered text.
func (s *Session) GetSpanText(span transcript.Span, filter transcript.Filter) (text string, omitted protocol.OmittedCounts) {
	replayed, redactor := s.ReplaySpan(span), s.Secrets.Declared
	s.Unlocked(func() { text, omitted = filter.Apply(redactor.String(replayed.Text)) })
	if omitted.OmittedBytes += replayed.LostBytes; replayed.LostBytes > 0 {
		text = fmt.Sprintf("[the first %d bytes are no longer kept]\n%s", replayed.LostBytes, text)
	}
	return text, omitted
}

// GetStreamText returns the unmasked text, erased or not, in the size bytes of output before end.
func (s *Session) GetStreamText(end, size int64) string {
	raw, _ := s.Transcript.Slice(s.Transcript.FindBoundary(max(end-size, 0), end), end)
	stream := transcript.NewStream()
	stream.Feed(raw)
	return string(stream.Text())
}
