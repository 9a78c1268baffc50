package golden

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

func takeSnapshot(t *testing.T, rows int, output string, c protocol.Capture) protocol.CaptureResult {
	t.Helper()
	term := native.New(emulator.Config{Cols: 6, Rows: rows, Scrollback: 9})
	term.Feed([]byte(output))
	format, err := NewFormat(c)
	if err != nil {
		t.Fatal(err)
	}
	taken, err := format.Take(Terminal(term))
	if err != nil {
		t.Fatal(err)
	}
	return taken
}

func TestKinds(t *testing.T) {
	const output = "old\r\n\x1b[1;4;31m漢\x1b[m😀\r\n\x1b[48;2;1;2;3m      \x1b[m\r\n\r\n"
	header := func(rows string) string {
		return "session=" + session + " scope=visible size=6x4 buffer=normal cursor=1,4 hash=" + jstext.Hash(rows) + "\n"
	}
	for _, c := range []struct {
		protocol.Capture
		expected string
	}{
		{protocol.Capture{Kind: "text"}, "漢😀\n      "},
		{protocol.Capture{Kind: "text", TrimBottom: new(false)}, "漢😀\n      \n\n"},
		{protocol.Capture{Kind: "text", TrimRight: new(false), TailLines: 1}, "      "},
		{protocol.Capture{Kind: "text", Scope: "buffer", MaxLines: 2}, "old\n漢😀"},
		{protocol.Capture{Kind: "text", MaxLines: 1, Mask: []protocol.MaskRule{{Regex: " "}, {Regex: "😀", PreserveLength: true}, {Regex: "漢"}}}, "<masked>██"},
		{protocol.Capture{Kind: "ansi"}, "\x1b[0;1;4;38;5;1m漢\x1b[0m😀  \n\x1b[0;48;2;1;2;3m      \x1b[0m"},
		{protocol.Capture{Kind: "view"}, header("漢😀\n      ") + "01│ 漢😀\n02│       "},
		{protocol.Capture{Kind: "view_ansi", MaxLines: 1, LineNumbers: new(false), Mask: []protocol.MaskRule{{Regex: `\x1b.*m`, Replacement: new("$1")}}}, header("$1😀  ") + "$1😀  "},
	} {
		if actual := takeSnapshot(t, 4, output, c.Capture).Text; actual != c.expected {
			t.Errorf("%+v:\n got %q\nexpected %q", c.Capture, actual, c.expected)
		}
	}
}

func TestGrid(t *testing.T) {
	const expected = `{"cols":6,"rows":2,"bufferType":"alternate","cursorX":3,"cursorY":0,"viewportY":0,"lines":["<ab",""],"styleRuns":[[` +
		`{"startCol":1,"endCol":3,"style":{"fg":{"mode":"palette","value":9},"bg":{"mode":"rgb","value":66051},` +
		`"bold":false,"dim":true,"italic":false,"underline":false,"inverse":false,"strikethrough":true}}],[]]}`
	actual := takeSnapshot(t, 2, "\x1b[?1049h<\x1b[2;9;91;48;2;1;2;3mab", protocol.Capture{Kind: "grid", IncludeStyles: true})
	if strings.Join(strings.Fields(actual.Text), "") != expected || actual.Hash != jstext.Hash(expected) || !strings.HasSuffix(actual.Text, "\n    ],\n    []\n  ]\n}") {
		t.Errorf("got %s with the hash %s", actual.Text, actual.Hash)
	}
}
