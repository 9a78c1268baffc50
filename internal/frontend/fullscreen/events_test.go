package fullscreen

import (
	"slices"
	"testing"

	"tuitest.example/tui-test/protocol"
)

func TestAppendEventsAcrossReads(t *testing.T) {
	events, incomplete := appendEvents(nil, "a\r\x1b[A\x1b[<0;3;")
	events, incomplete = appendEvents(events, incomplete+"2M\x1b[<0;3;2m\x03\xc3")
	events, incomplete = appendEvents(events, incomplete+"\xa9\x1b[99~\x1b")
	expected := []Event{{Key: "a"}, {Key: "Enter"}, {Key: "Up"}, {Click, protocol.Position{Column: 2, Row: 1}}, {Key: "Ctrl+C"}, {Key: "é"}, {Key: "Escape"}}
	if !slices.Equal(events, expected) || incomplete != "" {
		t.Errorf("got %v and %q, expected %v", events, incomplete, expected)
	}
}
