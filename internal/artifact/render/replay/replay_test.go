package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/internal/artifact/render/scene"
)

const ms = time.Millisecond

func openCast(t *testing.T, events string) *Cast {
	t.Helper()
	c, err := Open(t.Context(), strings.NewReader(`{"version":2,"width":20,"height":2}`+"\n"+strings.ReplaceAll(events, "] ", "]\n")))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// formatFirstRow shows a bar cursor as "_".
func formatFirstRow(s *scene.Scene) (text string) {
	for _, cell := range s.Rows[0] {
		if text += cell.Text; cell.Marks&scene.CursorBar != 0 {
			text += "_"
		}
	}
	return text
}

func formatFrames(t *testing.T, c *Cast, timing Timing) (text string) {
	t.Helper()
	err := c.Play(t.Context(), timing, func(frame Frame) bool {
		text += fmt.Sprintf("%s %v-%v|", formatFirstRow(frame.Scene), frame.Start, frame.End)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestPlayAppliesTiming(t *testing.T) {
	const begin, end = `\u001b[?2026h\u001b[2J\u001b[H`, `\u001b[?2026l`
	const blinkingBar, steadyBar = `\u001b[5 q`, `\u001b[6 q`
	for _, testCase := range []struct {
		name, events string
		adjust       func(*Timing)
		expected     string
	}{
		{"no events", ``, nil, " 0s-3s|"},
		{"idle time is limited, then sped up", `[0,"o","a"] [1,"o","b"] [60,"o","c"]`, func(t *Timing) { t.Speed = 2 }, "a 0s-500ms|ab 500ms-3s|abc 3s-6s|"},
		{"an idle limit of 0 leaves one interval", `[0,"o","a"] [1,"o","b"] [9,"o","c"]`, func(t *Timing) { t.IdleLimit = 0 }, "a 0s-100ms|ab 100ms-200ms|abc 200ms-3.2s|"},
		{"equal frames merge", `[0,"o","a"] [1,"o","\ba"] [2,"o","b"]`, nil, "a 0s-2s|ab 2s-5s|"},
		{"an identical repaint is not activity", `[0,"o","a"] [4,"o","\ba"] [8,"o","b"]`, nil, "a 0s-5s|ab 5s-8s|"},
		{"input is not activity", `[0,"o","a"] [4,"i","x"] [8,"o","b"]`, nil, "a 0s-5s|ab 5s-8s|"},
		{"a burst is one frame", `[0.99,"o","a"] [1.01,"o","b"] [1.09,"o","c"]`, nil, " 0s-990ms|ab 990ms-1.09s|abc 1.09s-4.09s|"},
		{
			"only complete synchronized frames show",
			`[0,"o","old"] [1,"o","` + begin + `n"] [1.5,"o","ew` + end + begin + `ha"] [2.2,"o","lf"]`,
			nil, "old 0s-1.5s|new 1.5s-4.5s|",
		},
		{"a frame left open is released", `[0,"o","old"] [1,"o","` + begin + `a"] [3,"o","b"]`, nil, "old 0s-3s|ab 3s-6s|"},
		{"a steady shape does not blink", `[0,"o","` + steadyBar + `"]`, nil, "_ 0s-3s|"},
		{"blinking restarts when the cursor moves", `[0,"o","` + blinkingBar + `"] [1.5,"o","a"]`, nil, "_ 0s-1s| 1s-1.5s|a_ 1.5s-2.5s|a 2.5s-3.5s|a_ 3.5s-4.5s|"},
		{"blinking continues if it does not", `[0,"o","` + blinkingBar + `a"] [1.5,"o","\bb"]`, nil, "a_ 0s-1s|a 1s-1.5s|b 1.5s-2s|b_ 2s-3s|b 3s-4s|b_ 4s-4.5s|"},
		{
			"blinking is not activity", `[0,"o","` + blinkingBar + `"] [60,"o","` + steadyBar + `"]`,
			func(t *Timing) { t.IdleLimit = 2 * time.Second }, "_ 0s-1s| 1s-2s|_ 2s-5s|",
		},
		{"a loop offset rotates the video", `[0,"o","a"] [2,"o","b"]`, func(t *Timing) { t.LoopOffset = 0.2 }, "a 0s-1s|ab 1s-4s|a 4s-5s|"},
		{"a loop offset leaves no short frame", `[0,"o","a"] [2,"o","b"]`, func(t *Timing) { t.LoopOffset = 0.41 }, "ab 0s-3s|a 3s-5s|"},
		{"a full loop offset changes nothing", `[0,"o","a"] [2,"o","b"]`, func(t *Timing) { t.LoopOffset = 1 }, "a 0s-2s|ab 2s-5s|"},
	} {
		timing := Timing{IdleLimit: 5 * time.Second, Speed: 1, Interval: 100 * ms, FinalHold: 3 * time.Second, BlinkInterval: time.Second}
		if testCase.adjust != nil {
			testCase.adjust(&timing)
		}
		if actual := formatFrames(t, openCast(t, testCase.events), timing); actual != testCase.expected {
			t.Errorf("%s: got %q, expected %q", testCase.name, actual, testCase.expected)
		}
	}
}

func TestPlayAppliesEdits(t *testing.T) {
	segments := map[string]Segment{
		"show": {}, "hide": {Hidden: true}, "hold": {Duration: 2 * time.Second}, "exact": {Duration: 2 * time.Second, Exact: true}, "scroll": {ScrollOffset: 1},
	}
	for _, testCase := range []struct{ name, events, expected string }{
		{"other markers are ignored", `[0,"m","show"] [0,"o","a"] [1,"m","note"] [2,"m","hide"]`, "a 0s-2s|"},
		{"hidden time is omitted", `[0,"o","a"] [5,"m","show"] [6,"m","hide"] [7,"o","b"] [8,"o","c"] [9,"m","show"] [10,"m","hide"]`, "a 0s-1s|abc 1s-2s|"},
		{"a hidden ending never shows", `[0,"m","show"] [1,"o","a"] [1,"m","hide"] [1,"o","b"] [5,"o","c"]`, " 0s-1s|a 1s-1.1s|"},
		{"a short segment is held", `[0,"m","hold"] [0.5,"o","a"] [0.6,"m","hold"] [0.6,"o","b"] [5.6,"m","hide"]`, " 0s-500ms|a 500ms-2s|ab 2s-7s|"},
		{"an exact segment is also shortened", `[0,"m","exact"] [9,"o","a"] [10,"m","exact"] [10,"m","hide"]`, " 0s-2s|a 2s-4s|"},
		{"a scrolled view stays on its text", `[0,"o","a\r\nb\r\nc"] [0,"m","show"] [1,"m","scroll"] [2,"o","\r\nd"] [3,"m","show"] [4,"m","hide"]`, "b 0s-1s|a 1s-3s|c 3s-4s|"},
	} {
		c := openCast(t, testCase.events)
		c.Edits = Edits{Initial: Segment{Hidden: true}, Segments: segments}
		if actual := formatFrames(t, c, Timing{IdleLimit: End, Speed: 1, Interval: 100 * ms}); actual != testCase.expected {
			t.Errorf("%s: got %q, expected %q", testCase.name, actual, testCase.expected)
		}
	}
}

func TestAtReturnsTheScreenAtATime(t *testing.T) {
	c := openCast(t, `[1,"o","a"] [2,"o","b"] [3,"r","30x1"]`)
	if c.MaxCols != 30 || c.MaxRows != 2 {
		t.Errorf("the largest size is %dx%d", c.MaxCols, c.MaxRows)
	}
	for at, expected := range map[time.Duration]string{0: "", time.Second: "a", End: "ab"} {
		if s, err := c.At(t.Context(), at, false); err != nil || formatFirstRow(s) != expected {
			t.Errorf("at %v: got %q, %v; expected %q", at, formatFirstRow(s), err, expected)
		}
	}
}
