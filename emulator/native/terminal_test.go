package native

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"tuitest.example/tui-test/bench/emulator/corpus"
	"tuitest.example/tui-test/emulator"
)

// expandEscapes lets the tables write ESC as '^'.
func expandEscapes(output string) string { return strings.ReplaceAll(output, "^", "\x1b") }

// formatScreen returns the history and the screen with '|' between rows, then the cursor.
func formatScreen(s emulator.Screen) string {
	state := s.State()
	return fmt.Sprintf("%s @%d,%d", trimRows(getRowTexts(s, -state.History), "|"), state.Cursor.X, state.Cursor.Y)
}

func TestEditing(t *testing.T) {
	const full = "abcdefghijklmnopqr^[H"
	for _, c := range []struct{ name, output, expected string }{
		{"wrap within side margins", "^[?69h^[2;4s^[1;2Habcde", " abc| de @3,1"},
		{"scroll within side margins", full + "^[?69h^[2;3s^[S", "ahidef|gnojkl|m  pqr @0,0"},
		{"no scroll outside them", full + "^[?69h^[2;3s^[3;5H\n", "abcdef|ghijkl|mnopqr @4,2"},
		{"origin", "^[2;3r^[?69h^[3;5s^[?6hx^[9;9Hy", "|  x|    y @4,2"},
		{"insert mode", "abcdef\r^[4hxy", "xyabcd @2,0"},
		{"no autowrap", "^[?7labcdefgh", "abcdeh @5,0"},
		{"reverse wrap", "^[?45h^[2H\bx", "     x @5,0"},
		{"insert and delete columns", full + "^[2G^['}^[5G^['~", "a bce|g hik|m noq @4,0"},
		{"back index", full + "^6", " abcde| ghijk| mnopq @0,0"},
		{"copy over itself", full + "^[1;1;2;3;1;2;2$v", "abcdef|gabckl|mghiqr @0,0"},
		{"fill and erase an area", "^[35;1;2;3;5$x^[2;3;2;4$z", " ####| #  #| #### @0,0"},
		{"selective erase", `a^[1"qb^["qc^[?2J`, " b @3,0"},
		{"a plain erase ignores DECSCA", `a^[1"qb^["qc^[2K`, " @3,0"},
		{"but not SPA", "a^Vb^Wc^[2K", " b @3,0"},
		{"saved modes", "^[?7s^[?7l^[?7rabcdefg", "abcdef|g @1,1"},
		{"a VT420 cannot keep its text through DECCOLM", "a^[?40;95;3h", " @0,0"},
		{"soft reset", "^[2;3r^[?6h^[4h^(0^[!p^[Hqq\rx", "xq @1,0"},
		{"single and locking shifts", "^*0^)A^Nqq\x0e#\x0f#", "─q£# @4,0"},
		{"mode 47 keeps its text", "^[?47ha^[?47l^[?47h", "a @1,0"},
		{"mode 1047 does not", "^[?1047ha^[?1047l^[?47h", " @1,0"},
		{"repeat a cluster", "e\u0301^[2b", "e\u0301e\u0301e\u0301 @3,0"},
		{"a control within a sequence", "ab^[\r2Cc", "abc @3,0"},
		{"a cancelled sequence", "^[2\x18Ca^]2;t\x1ab", "Cab @3,0"},

		{"wide at the margin", "abcde你", "abcde|你 @2,1"},
		{"wide half overwritten", "你好^[2Gx", " x好 @2,0"},
		{"wide half deleted", "你好^[2G^[P", " 好 @1,0"},
		{"wide pushed off the row", "abcd你\r^[@", " abcd @0,0"},
		{"a selector widens", "❤\ufe0fz", "❤\ufe0fz @3,0"},
		{"even at the margin", "abcde❤\ufe0fz", "abcde|❤\ufe0fz @3,1"},
		{"but only an emoji", "a\ufe0fz", "a\ufe0fz @2,0"},
		{"joined emoji are wide", "⛹\u200d♀z", "⛹\u200d♀z @3,0"},
		{"flags pair up", "🇯🇵🇫🇷", "🇯🇵🇫🇷 @4,0"},
		{"a mark in the last column", "abcde" + "e\u0301", "abcdee\u0301 @5,0"},
		{"a mark after a style", "e^[1m\u0301", "e\u0301 @1,0"},
		{"broken characters", "\xe4\xbda\xc0\xaf\xed\xa0", "\ufffda\ufffd\ufffd\ufffd\ufffd @5,0"},
		{"C1 controls are dropped", "a\u009b2Cb", "a2Cb @4,0"},
	} {
		if got := formatScreen(newFedTerminal(6, 3, expandEscapes(c.output))); got != c.expected {
			t.Errorf("%s: got %q, expected %q", c.name, got, c.expected)
		}
	}
}

func TestReports(t *testing.T) {
	for query, expected := range map[string]string{
		"a^[7;1;1;1;1;1*y":                       "^P7!~FF9F^\\",
		"^[1;1;2;2;2;2*y":                        "^P1!~FFE0^\\",
		"a^[2Cb^[1*y":                            "^P1!~FF3D^\\",
		"a^[1;1;1;1;1;4$r^[1;1;1;1;1;1*y":        "^P1!~FF0F^\\",
		"^[7ma^[1;1;1;1;7$t^[1#y^[1;1;1;1;1;1*y": "^P1!~0061^\\",
		"^[2;3r^[?6h^[2;2H^[6n^P$qr^\\":          "^[2;2R^P1$r2;3r^\\",
		"^[1;21;53;38:2:1:2:3;58;5;9m^P$qm^\\":   "^P1$r0;1;53;4:2;38;2;1;2;3;58;5;9m^\\",
		"^[31;38;5;999;4:9m^P$qm^\\":             "^P1$r0;31m^\\",
		"^[4h^[4$p^[5$p^[?1006$p":                "^[4;1$y^[5;4$y^[?1006;2$y",
		"^[3g^[3G^H^[5G^H^[2$w":                  "^P2$u3/5^\\",
		`^[65;1"p^P$q"p^\`:                       `^P1$r64;1"p^\`,
		"^[>4;1m^[?4m":                           "^[>4;1m",
	} {
		if got := string(newFedTerminal(6, 3, expandEscapes(query)).TakeReplies()); got != expandEscapes(expected) {
			t.Errorf("%s: got %q, expected %s", query, got, expected)
		}
	}
}

func TestResize(t *testing.T) {
	for _, c := range []struct {
		name, output    string
		cols, rows      int
		after, expected string
	}{
		{"history rewraps", "abcdef\r\n1\r\n2\r\n3", 4, 3, "", "abcd|ef|1|2|3 @1,2"},
		{"growing brings history back", "1\r\n2\r\n3\r\n4", 6, 5, "", "1|2|3|4 @1,3"},
		{"but not after a clear", "1\r\n2\r\n3\r\n4^[H^[2Jx", 6, 5, "", "1|x @1,0"},
		{"a filler is no text", "abcde你", 8, 3, "!", "abcde你! @7,0"},
		{"a pending wrap stays", "abcdef", 3, 3, "g", "abc|def|g @1,2"},
		{"behind the alternate screen", "abcde^[?1049hvim", 3, 3, "^[?1049l!", "abc|de! @2,1"},
		{"which is cut", "^[?1049habcde\r\n\r\nxyzzy", 3, 2, "", "|xyz @2,1"},
	} {
		term := newFedTerminal(6, 3, expandEscapes(c.output))
		term.Resize(c.cols, c.rows)
		term.Feed([]byte(expandEscapes(c.after)))
		if got := formatScreen(term); got != c.expected {
			t.Errorf("%s: got %q, expected %q", c.name, got, c.expected)
		}
	}
}

func TestNarrowingAFullHistoryDropsTheOldest(t *testing.T) {
	term := New(emulator.Config{Cols: 400, Rows: 2, Scrollback: 3})
	term.Feed([]byte(strings.Repeat("x", 4000) + "abcdefghij"))
	term.Resize(2, 2)
	if got := formatScreen(term); got != "ab|cd|ef|gh|ij @1,1" {
		t.Errorf("got %q", got)
	}
}

// Blocks before the first long line are kept, and those after it are used again.
func TestResizingAHistoryOfManyBlocks(t *testing.T) {
	const lines, limit, rows = 5 * blockLines, 3*blockLines + 10, 2
	for _, long := range []int{0, 2 * blockLines, 3*blockLines - 1, 3 * blockLines, lines - 5} {
		var texts []string
		for n := range lines {
			texts = append(texts, fmt.Sprint(n))
		}
		texts[long] = "abcdefghijkl"
		term := New(emulator.Config{Cols: 8, Rows: rows, Scrollback: limit})
		term.Feed([]byte(strings.Join(texts, "\r\n")))
		expected, oldest := strings.Join(getRowTexts(term, -limit), ""), term.Row(-limit)

		// Both leave room in the history, which lines past the limit must not fill.
		term.Resize(12, rows)
		term.Resize(12, rows+20)
		top := -term.State().History
		if got := strings.Join(getRowTexts(term, top), ""); got != expected {
			t.Errorf("line %d long: got %q, expected %q", long, got, expected)
		}
		if got := term.Row(top); got.ID != oldest.ID || got.Version == oldest.Version {
			t.Errorf("line %d long: the oldest row went from %+v to %+v", long, oldest, got)
		}
	}
}

func TestTabbedText(t *testing.T) {
	for output, expected := range map[string]string{
		"a\tb\t\tc  ":     "a\tb\t\tc  ",
		"你\t^[31mé\t":     "你\té\t",
		"a\tb^[4Gx":       "a  x    b",
		"abcdefghij\r\tx": "abcdefghxj",
		"a^[3Cb^[44m^[K":  "a   b",
	} {
		for y, after := range []string{"", "\r\n"} {
			if got := string(newFedTerminal(40, 1, expandEscapes(output)+after).AppendTabbedText(nil, -y)); got != expected {
				t.Errorf("%q in row %d: got %q, expected %q", output, -y, got, expected)
			}
		}
	}
}

func TestMainIsReadableBehindTheAlternateScreen(t *testing.T) {
	term := newFedTerminal(10, 2, expandEscapes("a\tb\r\n2\r\n3^[?1049h^[Hvim^[?2026h"))
	if got := formatScreen(term.Main()) + string(term.Main().AppendTabbedText(nil, -1)); got != "a       b|2|3 @1,1a\tb" {
		t.Errorf("got %q", got)
	}
	term.ClearHistory()
	if got := formatScreen(term.Main()); got != "2|3 @1,1" || term.Main().State().Scrolled != 1 {
		t.Errorf("after ClearHistory: got %q, %+v", got, term.Main().State())
	}
}

func TestAFrameOutlivesItsHistory(t *testing.T) {
	term := New(emulator.Config{Cols: 10, Rows: 2, Scrollback: 200})
	term.Feed(corpus.Generate(corpus.Seq, 1, 10, 2, 4000))
	expected := formatScreen(term)
	term.Feed(append([]byte("\x1b[?2026h"), corpus.Generate(corpus.Logs, 1, 10, 2, 40_000)...))
	if got := formatScreen(term); got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestReadingAgainPreservesSnapshotsAndFrames(t *testing.T) {
	term := newFedTerminal(6, 1, "old")
	snapshot := term.Snapshot()
	term.Feed([]byte(expandEscapes("\rmid^[?2026h\rnew")))
	if got := formatScreen(term.Main()) + formatScreen(term) + formatScreen(snapshot); got != "new @3,0mid @3,0old @3,0" {
		t.Errorf("got %q", got)
	}
}

// A byte at a time, output takes none of the bulk paths.
func TestBulkPathsMatchTheSlowOne(t *testing.T) {
	outputs := map[string][]byte{}
	for _, kind := range corpus.Kinds {
		outputs[string(kind)] = corpus.Generate(kind, 1, 40, 6, 30_000)
	}
	for char := '\u24f0'; char <= '\u25ff'; char++ { // box drawing, and both its neighbours
		outputs["boxes"] = fmt.Appendf(outputs["boxes"], "%c%[1]c padded   │\u0301\r\n", char)
	}
	recordings, _ := filepath.Glob("../testdata/programs/*.raw")
	for _, path := range recordings {
		outputs[path] = []byte(readFile(t, path))
	}
	for kind, output := range outputs {
		bulk, slow := newFedTerminal(40, 6, string(output)), newFedTerminal(40, 6, "")
		for b := range slices.Chunk(output, 1) {
			slow.Feed(b)
		}
		if formatScreen(bulk) != formatScreen(slow) {
			t.Fatalf("%s: the texts differ", kind)
		}
		for y := -bulk.State().History; y < 6; y++ {
			got, expected := bulk.AppendCells(nil, y), slow.AppendCells(nil, y)
			if !slices.Equal(got, expected) || bulk.Row(y).Wrapped != slow.Row(y).Wrapped || bulk.Row(y).ID != slow.Row(y).ID {
				t.Fatalf("%s, row %d:\n got %v\nexpected %v", kind, y, got, expected)
			}
		}
	}
}

func TestALineOfHistoryHasLittleOverhead(t *testing.T) {
	if size := unsafe.Sizeof(header{}); size > 24 {
		t.Errorf("a header takes %d bytes", size)
	}
}
