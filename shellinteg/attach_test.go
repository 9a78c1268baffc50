package shellinteg

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/sys/utf8x"
)

// splitStream passes stream through link in pieces of the given size.
func splitStream(link *Link, stream string, size int) (screen, pane string) {
	for piece := range slices.Chunk([]byte(stream), size) {
		for _, chunk := range link.Split(piece) {
			if chunk.FromPane {
				pane += string(chunk.Data)
			} else {
				screen += string(chunk.Data)
			}
		}
	}
	return screen, pane
}

func TestHandshakeIsWithheldFromTheScreen(t *testing.T) {
	for _, size := range []int{1, 7, 1000} {
		link := NewLink(NewTracker("T"))
		echo := string(link.BeginAttach(AttachOptions{Cols: 80}))
		token := link.handshake.token
		if screen, _ := splitStream(link, echo, size); screen != "" || link.TakeInput() != nil {
			t.Errorf("the echo alone gave %q, or the hooks", screen)
		}
		screen, _ := splitStream(link, "\x1b]133;R;"+token+";-bash\ahooks\x1b]133;I;"+token+"\a$ ", size)
		if input := link.TakeInput(); screen != "\r\x1b[J$ " || !bytes.Contains(input, []byte("__tt_token="+token)) {
			t.Errorf("got the screen %q and %d bytes of input", screen, len(input))
		}
	}
}

func TestCancelledHandshakeReturnsItsOutput(t *testing.T) {
	link := NewLink(NewTracker("T"))
	link.BeginAttach(AttachOptions{Cols: 80})
	splitStream(link, "syntax error", 5)
	if withheld := link.CancelAttach(); string(withheld) != "syntax error" || link.TakeInput() != nil {
		t.Errorf("got %q", withheld)
	}
}

// A terminal in canonical mode drops the end of a longer line; macOS has the lowest limit.
func TestPayloadLinesFitATerminalBuffer(t *testing.T) {
	for _, isFish := range []bool{false, true} {
		payload := string((&handshake{Tmux: true}).buildPayload(isFish))
		for line := range strings.Lines(strings.TrimSuffix(payload, "\x04")) {
			if len(line) > 1000 || line[0] == '~' || !utf8x.IsASCII(line) {
				t.Errorf("a terminal or ssh would alter %q", line)
			}
		}
	}
}

func TestFramesAreRemovedFromInsideOtherSequences(t *testing.T) {
	const stream = "a\x1b[3" + framePrefix + "T;aGVs\a1m" + framePrefix + "OLD;eA==\a\x1b" + framePrefix + "T;bG8=\a]0;title\ab"
	for size := 1; size <= len(stream); size++ {
		screen, pane := splitStream(&Link{frames: frameDecoder{token: "T"}}, stream, size)
		if screen != "a\x1b[31m\x1b]0;title\ab" || pane != "hello" {
			t.Fatalf("pieces of %d bytes gave %q and %q", size, screen, pane)
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add("a"+framePrefix+"T;aGVs\a"+framePrefix+strings.Repeat("x", maxFrameLength), uint8(3))
	f.Fuzz(func(t *testing.T, stream string, size uint8) {
		stream += "end"
		_, expected := splitStream(&Link{frames: frameDecoder{token: "T"}}, stream, len(stream))
		if _, actual := splitStream(&Link{frames: frameDecoder{token: "T"}}, stream, int(size)+1); actual != expected {
			t.Errorf("got %q in pieces, and %q whole", actual, expected)
		}
	})
}
