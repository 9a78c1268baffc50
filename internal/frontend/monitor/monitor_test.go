package monitor

import (
	"bytes"
	"strings"
	"testing"

	"tuitest.example/tui-test/protocol"
)

func newFrame(lines ...string) *protocol.Frame {
	return &protocol.Frame{Lines: lines, Program: "sh", Size: protocol.Size{Cols: 30, Rows: len(lines)}}
}

func TestOnlyChangedRowsArePainted(t *testing.T) {
	var out bytes.Buffer
	p := painter{out: &out, availableSize: protocol.Size{Cols: 78, Rows: 22}}
	p.paint(newFrame("same", "old"))
	out.Reset()
	if p.paint(newFrame("same", "old")); out.Len() > 0 {
		t.Errorf("an equal frame wrote %q", &out)
	}
	p.paint(newFrame("same", "new"))
	if actual := out.String(); !strings.Contains(actual, "new") || strings.Contains(actual, "same") || strings.Contains(actual, "┌") {
		t.Errorf("one changed row wrote %q", actual)
	}
}

func TestAProgramsNameStaysText(t *testing.T) {
	var out bytes.Buffer
	frame := newFrame("")
	frame.Program = "\x1b]2;x\a"
	(&painter{out: &out, availableSize: frame.Size}).paint(frame)
	if actual := out.String(); !strings.Contains(actual, "\uFFFD]2;x\uFFFD") {
		t.Errorf("wrote %q", actual)
	}
}

func TestDetachKey(t *testing.T) {
	for typed, expected := range map[string]bool{
		"\x1d": true, "\x1b[27;5;93~": true, "\x1b[93;5u": true, "\x1b[93;133u": true, "\x1b[1098::93;5:1u": true,
		"]": false, "\x1b[93u": false, "\x1b[93;5:3u": false, "\x1b[93;7u": false, "\x1b[200~\x1d": false,
	} {
		keys := new(keyDecoder).decode([]byte(typed), true)
		if actual := keys[len(keys)-1].isDetach(); actual != expected {
			t.Errorf("%q detaches: %v", typed, actual)
		}
	}
}

func TestMouseInAClippedFrameAcrossReads(t *testing.T) {
	frame := &protocol.Frame{Left: 10, Top: 20, Input: protocol.InputModes{Mouse: 1000, MouseEncoding: 1006}}
	const report = "\x1b[<0;2;3M"
	for cut := range len(report) {
		var d keyDecoder
		keys := append(d.decode([]byte(report[:cut]), false), d.decode([]byte(report[cut:]), false)...)
		if actual := keys[0].encodeForProgram(frame, protocol.Size{Cols: 5, Rows: 5}); string(actual) != "\x1b[<0;11;22M" {
			t.Errorf("cut at %d: %q", cut, actual)
		}
	}
}

func FuzzDecodingLosesNothing(f *testing.F) {
	f.Add("é\x1b[<35;1;1M\x1b[200~a\x1b[201~\x1b[93;5u\x1b", uint8(1))
	f.Fuzz(func(t *testing.T, typed string, at uint8) {
		var d keyDecoder
		var joined string
		cut := min(int(at), len(typed))
		frame := &protocol.Frame{Input: protocol.InputModes{Mouse: 1003}}
		for _, k := range append(d.decode([]byte(typed[:cut]), false), d.decode([]byte(typed[cut:]), true)...) {
			if joined += k.bytes; !k.isDetach() {
				k.encodeForProgram(frame, protocol.Size{Cols: 5, Rows: 5})
			}
		}
		if joined != typed {
			t.Errorf("%q became %q", typed, joined)
		}
	})
}
