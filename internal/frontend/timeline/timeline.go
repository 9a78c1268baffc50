// Package timeline lets a front end divide a session's recording into segments
// that a video retimes, hides or annotates. Tapes and demos are built on it.
package timeline

import (
	"context"
	"strconv"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/protocol"
)

// reactionTimeoutMS bounds WaitForReaction, as a program may be busy for as long as it likes.
const reactionTimeoutMS = 250

// Timeline collects the edits of one recording. The video starts at the first segment.
type Timeline struct{ Edits replay.Edits }

// New returns a Timeline that has no segments.
func New() *Timeline {
	return &Timeline{replay.Edits{Initial: replay.Segment{Hidden: true}, Segments: map[string]replay.Segment{}}}
}

// StartSegment ends the current segment at this point of the terminal's output,
// and starts another. It returns the label of the marker between them.
func (t *Timeline) StartSegment(ctx context.Context, terminal *client.Terminal, segment replay.Segment) (label string, err error) {
	label = "tui-test: segment " + strconv.Itoa(len(t.Edits.Segments))
	t.Edits.Segments[label] = segment
	_, err = client.Call(ctx, terminal, protocol.RecordMarker, protocol.MarkArgs{Label: label})
	return label, err
}

// WaitForReaction waits briefly for the program to finish drawing its reaction
// to the last input. A program that is still busy then is shown as it is.
func WaitForReaction(ctx context.Context, terminal *client.Terminal) {
	args := protocol.LookArgs{Settle: true, Show: protocol.ShowNone, Wait: protocol.Wait{Timeout: new(int64(reactionTimeoutMS))}}
	_, _ = client.Call(ctx, terminal, protocol.Look, args) // the next call reports a closed session
}
