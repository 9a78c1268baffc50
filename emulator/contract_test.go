package emulator_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/charm"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/emulator/wasm"
	"tuitest.example/tui-test/internal/testenv"
)

type backend func(emulator.Config) emulator.Emulator

func newNative(c emulator.Config) emulator.Emulator { return native.New(c) }

func newCharm(c emulator.Config) emulator.Emulator { return charm.New(c) }

func (b backend) newFedEmulator(cols, rows int, output string) emulator.Emulator {
	e := b(emulator.Config{Cols: cols, Rows: rows, Scrollback: 300, Palette: emulator.DefaultPalette()})
	feed(e, output)
	return e
}

func feed(e emulator.Emulator, output string) { e.Feed([]byte(output)) }

func runOnEveryBackend(t *testing.T, test func(*testing.T, backend)) {
	t.Run("native", func(t *testing.T) { test(t, newNative) })
	t.Run("charm", func(t *testing.T) { test(t, newCharm) })
	for _, name := range wasmBackendNames {
		t.Run(name, func(t *testing.T) { test(t, requireWasmBackend(t, name)) })
	}
}

var wasmBackendNames = []string{"alacritty", "rio", "ghostty"}

func requireWasmBackend(t testing.TB, name string) backend {
	testenv.NeedBackend(t, name, wasm.IsEmbedded(name))
	return func(config emulator.Config) emulator.Emulator {
		e, err := wasm.New(name, config, "")
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
}

// getBackendName returns the backend on which a test of runOnEveryBackend is running.
func getBackendName(t *testing.T) string { return strings.Split(t.Name(), "/")[1] }

func isBackend(t *testing.T, names ...string) bool { return slices.Contains(names, getBackendName(t)) }

// joinRows joins the history and the screen with '|', less the empty rows at the end.
func joinRows(s emulator.Screen) string {
	var all []byte
	for y := -s.State().History; y < s.State().Rows; y++ {
		all = append(s.AppendText(all, y), '|')
	}
	return strings.TrimRight(string(all), "|")
}

func check[T any](t *testing.T, what string, got, expected T) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("%s:\n got %#v\nexpected %#v", what, got, expected)
	}
}

func TestDrawing(t *testing.T) {
	// Where the real emulators depart from xterm, by case and backend. docs/emulator.md lists these.
	deviations := map[string]map[string]string{
		"clearing keeps history": {"alacritty": "1|2|3|4", "rio": "1|2|3|4"},
		"clusters":               {"alacritty": "e\u0301你👩\u200dz"},
	}
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		for _, c := range []struct{ name, output, expected string }{
			{"lines scroll into history", "1\r\n2\r\n3\r\n4\r\n5", "1|2|3|4|5"},
			{"wrap", "abcdefghijkl", "abcdefghij|kl"},
			{"address and erase", "abcdef\x1b[1;3H\x1b[K\x1b[3;2Hx", "ab|| x"},
			{"insert and delete", "abcd\r\x1b[2@\x1b[4G\x1b[P", "  acd"},
			{"a region is no history", "top\x1b[2;3r\x1b[3Ha\r\nb\r\nc", "top|b|c"},
			{"margins past the screen", "\x1b[1;40r\x1b[H\x1bMok", "ok"},
			{"clearing keeps history", "1\r\n2\r\n3\r\n4\x1b[2J", "1"},
			{"clearing history keeps the screen", "1\r\n2\r\n3\r\n4\x1b[3J", "2|3|4"},
			{"alternate screen", "1\r\n2\r\n3\r\n4\x1b[?1049h\x1b[Halt", "alt"},
			{"back from it", "a\x1b[?1049halt\x1b[?1049lb", "ab"},
			{"save and restore", "a\x1b[s\x1bEb\x1b[uc", "ac|b"},
			{"line drawing", "\x1b(0lqk\x1b(Bq", "┌─┐q"},
			{"clusters", "e\u0301你👩‍👧\x1b[6Gz", "e\u0301你👩‍👧z"},
			{"invalid UTF-8", "a\xffb\xe4\x1b[mc", "a\ufffdb\ufffdc"},
			{"strings leave no text", "a\x1bPq#0~\x1b\\\x1b_Gx\x1b\\\x1b]133;A\a\x1b]7;✓\ab", "ab"},
			{"hard reset", "1\r\n2\r\n3\r\n4\x1b[?1049h\x1bcx", "x"},
		} {
			check(t, c.name, joinRows(b.newFedEmulator(10, 3, c.output)), cmp.Or(deviations[c.name][getBackendName(t)], c.expected))
		}
	})
}

func TestCells(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(5, 1, "\x1b[1;5;4:3;91;48;5;200;58:2::1:2:3ma\x1b[m\x1b]8;id=7;http://x/a;b\x1b\\你\x1b]8;;\a\x1b[44m\x1b[K")
		link, blue := emulator.Style{Link: &emulator.Link{URI: "http://x/a;b", ID: "7"}}, emulator.Style{Bg: emulator.Indexed(4)}
		expected := []emulator.Cell{
			{Text: "a", Style: emulator.Style{
				Fg: emulator.Indexed(9), Bg: emulator.Indexed(200), UnderlineColor: emulator.TrueColor(emulator.RGB{R: 1, G: 2, B: 3}),
				Attrs: emulator.Bold | emulator.Blink, Underline: emulator.UnderlineCurly,
			}},
			{Text: "你", Kind: emulator.Wide, Style: link},
			{Kind: emulator.WideTail, Style: link},
			{Text: " ", Style: blue},
			{Text: " ", Style: blue},
		}
		switch first := &expected[0]; getBackendName(t) {
		case "alacritty":
			first.Attrs &^= emulator.Blink
		case "rio":
			link.Link.URI = "http://x/a"
		case "ghostty":
			first.Underline, first.UnderlineColor, link.Link.ID = emulator.UnderlineSingle, 0, ""
		}
		check(t, "cells", e.AppendCells(nil, 0), expected)
	})
}

func TestState(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(4, 2, "\n\n\nabcd\a\a\x1b]2;a;✓\a\x1b[22t\x1b]0;other\a\x1b[23t\x1b]52;c;aGk=\a\x1b[5 q"+
			"\x1b[?1;1002;1004;1006;1007;2004h\x1b[?25l\x1b=\x1b[20h\x1b[>5u\x1b[>4;2m")
		check(t, "state", e.State(), emulator.State{
			Cols: 4, Rows: 2, History: 2, Scrolled: 2, Feeds: 1,
			Cursor: emulator.Cursor{X: 3, Y: 1, Shape: emulator.CursorBar, Blink: true},
			Modes: emulator.Modes{
				ApplicationCursorKeys: true, ApplicationKeypad: true, BracketedPaste: true, FocusEvents: true,
				Newline: true, Wraparound: true, Mouse: emulator.MouseDrag, MouseEncoding: emulator.MouseSGR,
				AlternateScroll: true, KittyFlags: 5, ModifyOtherKeys: 2,
			},
			Title: "a;✓", Bells: 2, Clipboard: "hi", ClipboardWrites: 1,
		})
		feed(e, "\x1b[?1049h")
		check(t, "the alternate screen's kitty flags", e.State().Modes.KittyFlags, 0)
		feed(e, "\x1bc")
		check(t, "modes after a reset", e.State().Modes, emulator.Modes{Wraparound: true})
	})
}

func TestReplies(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		for query, expected := range map[string]string{
			"\x1b[2;3H\x1b[6n\x1b[5n\x1b[?6n":         "\x1b[2;3R\x1b[0n\x1b[?2;3;1R",
			"\x1b[2;3r\x1b[?6h\x1b[2;2H\x1b[6n":       "\x1b[2;2R",
			"\x1b[>q":                                 "\x1bP>|tui-test\x1b\\",
			"\x1b[18t\x1b[14t":                        "\x1b[8;3;10t\x1b[4;63;100t",
			"\x1b[?2026$p\x1b[?7$p":                   "\x1b[?2026;2$y\x1b[?7;1$y",
			"\x1b[?7727h\x1b[?7727$p":                 "\x1b[?7727;0$y",
			"\x1b[>1u\x1b[?u\x1b[<9u\x1b[?u":          "\x1b[?1u\x1b[?0u",
			"\x1bP+q436f;7878\x1b\\":                  "\x1bP1+r436f=323536\x1b\\\x1bP0+r7878\x1b\\",
			"\x1bP+qrm -rf\x1b\\\x1bP$qrm\x1b\\":      "\x1bP0+r\x1b\\\x1bP0$r\x1b\\",
			"\x1b]2;rm -rf\a\x1b[21t":                 "\x1b]l\x1b\\",
			"\x1b]10;?\a\x1b]4;1;?\x1b\\":             "\x1b]10;rgb:c0c0/c0c0/c0c0\a\x1b]4;1;rgb:8080/0000/0000\x1b\\",
			"\x1b]11;#123\a\x1b]11;?\a":               "\x1b]11;rgb:1010/2020/3030\a",
			"\x1b]11;#123\a\x1b]111\a\x1b]11;?\a":     "\x1b]11;rgb:0000/0000/0000\a",
			"\x1b]4;9;rgb:1/22/333;9;?\a":             "\x1b]4;9;rgb:1111/2222/3333\a",
			"\x1b]5;1;#123\a\x1b]4;257;?;261;?\a":     "\x1b]4;257;rgb:1010/2020/3030\a",
			"\x1b]5;0;#123\a\x1b]105;0\a\x1b]5;0;?\a": "\x1b]5;0;rgb:c0c0/c0c0/c0c0\a",
			"\x1b]5;4;#123\a\x1b]104\a\x1b]5;4;?\a":   "\x1b]5;4;rgb:c0c0/c0c0/c0c0\a",
			"\x1b]4;1;#123\a\x1b]105\a\x1b]4;1;?\a":   "\x1b]4;1;rgb:1010/2020/3030\a",
			"\x1b]52;c;aGk=\a\x1b]52;rm -rf;?\a":      "\x1b]52;s0;aGk=\a",
			"\x1b]4;9;#000\a\x1b]104\a\x1b]4;9;?\a":   "\x1b]4;9;rgb:ffff/0000/0000\a",
		} {
			e := b.newFedEmulator(10, 3, query)
			check(t, fmt.Sprintf("%q", query), string(e.TakeReplies())+string(e.TakeReplies())+joinRows(e), expected)
		}
	})
}

func TestRowsKeepTheirIdentity(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 3, "a\r\nb\r\nc")
		first, second, third := e.Row(0), e.Row(1), e.Row(2)
		feed(e, "!\r\n")
		check(t, "a row in history", e.Row(-1), first)
		check(t, "a row that moved", e.Row(0), second)
		check(t, "a changed row", [2]uint64{e.Row(1).ID, e.Row(1).Version}, [2]uint64{third.ID, e.State().Feeds})
		newest := e.Row(2).ID
		check(t, "the row that came in is new", newest > third.ID, true)
		feed(e, "\x1b[2J")
		check(t, "a wiped row is new", e.Row(0).ID > newest, true)
	})
}

func TestHistoryIsBounded(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 3, "")
		for n := range 1000 {
			feed(e, fmt.Sprint(n, "\r\n"))
		}
		check(t, "history, scrolled and the oldest row",
			fmt.Sprintf("%d %d %s", e.State().History, e.State().Scrolled, e.AppendText(nil, -300)), "300 998 698")
	})
}

func TestOnlyCompleteFramesAreVisible(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 2, "0\r\n1\r\nold\x1b[?2026h\x1b[2J\x1b[3J\x1b[Hn\x1b[6n")
		check(t, "within a frame", fmt.Sprintln(joinRows(e), joinRows(e.Snapshot()), e.State().Cursor.X, e.State().FrameOpen), "0|1|old 1|old 3 true\n")
		check(t, "a reply within it", string(e.TakeReplies()), "\x1b[1;2R")
		feed(e, "ew\x1b[?2026l\x1b[?2026h\r\n\r\nhalf")
		check(t, "after it", fmt.Sprintln(joinRows(e), e.State().Frames), "new 1\n")
		e.ReleaseFrame()
		check(t, "released", fmt.Sprintln(joinRows(e), e.State().Frames, e.State().FrameOpen), "new||half 1 false\n")
	})
}

func TestSnapshotsNeverChange(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 2, "0\r\n1\r\n2")
		snapshot := e.Snapshot()
		feed(e, "\rx\r\n\r\n\x1b]10;#fff\a")
		e.Resize(3, 5)
		check(t, "text", joinRows(snapshot), "1|2")
		check(t, "palette", *snapshot.Palette(), emulator.DefaultPalette())
	})
}

func TestShrinkingKeepsTheCursorRow(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 4, "1\r\n2\r\n3\r\n4")
		e.Resize(8, 2)
		feed(e, "!")
		check(t, "text and history", fmt.Sprintln(joinRows(e), e.State().History), "1|2|3|4! 2\n")
	})
}
