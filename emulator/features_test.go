package emulator_test

import (
	"fmt"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
)

func takeReplies(e emulator.Emulator) string { return string(e.TakeReplies()) }

func TestBackendsAdvertiseOnlyWhatTheyDraw(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		const xterm = "\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c\x1b[?69;2$y\x1b[?2027;3$y"
		check(t, "replies", takeReplies(b.newFedEmulator(10, 3, "\x1b[c\x1b[?69$p\x1b[?2027$p")), map[string]string{
			"native": xterm, "charm": xterm,
			"alacritty": "\x1b[?6c\x1b[?69;0$y\x1b[?2027;0$y",
			"rio":       "\x1b[?62;4;6;22;52c\x1b[?69;0$y\x1b[?2027;3$y",
			"ghostty":   "\x1b[?62;22c\x1b[?69;2$y\x1b[?2027;3$y",
		}[getBackendName(t)])
	})
}

func TestInBandResize(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 3, "\x1b[?2048h\x1b[?2048$p")
		e.Resize(20, 4)
		feed(e, "\x1b[?2048l")
		e.Resize(30, 5)
		expected := "\x1b[48;3;10;63;100t\x1b[?2048;1$y\x1b[48;4;20;84;200t"
		if isBackend(t, "alacritty", "rio") {
			expected = "\x1b[?2048;0$y"
		}
		check(t, "replies", takeReplies(e), expected)
	})
}

func TestColorScheme(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		dark, light := emulator.DefaultPalette(), emulator.DefaultPalette()
		light.Foreground, light.Background = emulator.RGB{}, emulator.RGB{R: 255, G: 255, B: 255}
		e := b.newFedEmulator(10, 3, "\x1b]10;#123456\a\x1b[?996n")
		e.SetProfile(light)
		feed(e, "\x1b[?996n")
		check(t, "answers to queries, with mode 2031 off", takeReplies(e), "\x1b[?997;1n\x1b[?997;2n")
		check(t, "the override stays", fmt.Sprint(e.Palette().Foreground, e.Palette().Background), "#123456 #ffffff")
		feed(e, "\x1bc\x1b[?2031h")
		check(t, "the palette after a reset", *e.Palette(), light)
		e.SetProfile(dark)
		check(t, "notified", takeReplies(e) == "\x1b[?997;1n", !isBackend(t, "alacritty", "rio"))
	})
}

func TestProgress(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 3, "")
		for _, step := range [][2]string{
			{"4;1;42", "{normal 42}"}, {"4;2", "{error 42}"}, {"4;4;50", "{paused 50}"}, {"4;5;1", "{paused 50}"},
			{"4 new messages", "{paused 50}"}, {"4;1;250", "{normal 100}"}, {"4;3;7", "{indeterminate 0}"}, {"4;0;", "{none 0}"},
		} {
			feed(e, "\x1b]9;"+step[0]+"\x1b\\")
			check(t, step[0], fmt.Sprint(e.State().Progress), step[1])
		}
	})
}

func TestDrawingState(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(10, 5, "\x1b[2;3r\x1b)0\x0e\x1b[1;31m\x1b[4h\x1b]11;#123\a\x1b]4;1;#123\a")
		check(t, "drawing state", e.DrawingState(), emulator.DrawingState{
			Margins: emulator.Margins{Top: 1, Bottom: 2}, Charset: "line-drawing",
			Pen: emulator.Style{Fg: emulator.Indexed(1), Attrs: emulator.Bold}, ChangedColors: []string{"background", "palette"},
		})
		check(t, "insert mode", e.State().Modes.Insert, true)
		feed(e, "\x1b[r\x0f\x1b[m\x1b]111\a\x1b]104\a")
		check(t, "drawing state after the program restores it", e.DrawingState(), emulator.DrawingState{})
	})
}

func TestColorsKeepTheirForm(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		var colors []emulator.Color
		for _, cell := range b.newFedEmulator(4, 1, "a\x1b[38;5;196mb\x1b[38;2;255;0;0mc\x1b[30md").AppendCells(nil, 0) {
			colors = append(colors, cell.Fg)
		}
		check(t, "colours", colors, []emulator.Color{0, emulator.Indexed(196), emulator.TrueColor(emulator.RGB{R: 255}), emulator.Indexed(0)})
	})
}

func TestWrappedLinesSurviveScrollingAndResizing(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		if isBackend(t, "charm") {
			t.Skip("x/vt does not track soft wrapping")
		}
		lines := strings.Repeat("0123456789\nabcdefghijklmnopqrstuvwxyz\nabcdefghi你好\n", 5) + "end"
		e := b.newFedEmulator(10, 3, strings.ReplaceAll(lines, "\n", "\r\n"))
		requireEqual(t, getLogicalLines(e), lines)
		for _, size := range [][2]int{{7, 3}, {40, 6}, {10, 2}} {
			feed(e, "\x1b[?1049h")
			e.Resize(size[0]+1, size[1])
			feed(e, "\x1b[?1049l")
			e.Resize(size[0], size[1])
			requireEqual(t, getLogicalLines(e), lines)
			check(t, "rows scrolled", e.State().Scrolled, int64(e.State().History))
		}
	})
}

func TestSplittingChangesNothingOnAnyBackend(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		const output = "é你\x1b[1;31mred\x1b]8;;http://x\x1b\\link\x1b]8;;\a\r\n\x1b]2;cut\x1b[m\x1b[?1;2004h\x1b(0q\x1b(B\x1b[6n\r\n\r\nend"
		whole, split := b.newFedEmulator(10, 3, output), b.newFedEmulator(10, 3, "")
		for i := range len(output) {
			feed(split, output[i:i+1])
		}
		requireEqual(t, describeDumped(split)+joinRows(split)+takeReplies(split), describeDumped(whole)+joinRows(whole)+takeReplies(whole))
	})
}
