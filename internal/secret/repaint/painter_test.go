package repaint_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/internal/secret/repaint"
	"tuitest.example/tui-test/internal/testenv"
)

func newTerminal(cols, rows int) *native.Terminal {
	return native.New(emulator.Config{Cols: cols, Rows: rows, Scrollback: 1000, Palette: emulator.DefaultPalette()})
}

// recording is a program's terminal, and a player that receives its frames.
type recording struct {
	terminal, player *native.Terminal
	painter          *repaint.Painter
	redactor         *redact.Redactor
}

func newRecording(cols, rows int, rawOutput string, values, patterns []string) *recording {
	r := &recording{terminal: newTerminal(cols, rows), player: newTerminal(cols, rows)}
	r.terminal.Feed([]byte(rawOutput))
	r.player.Feed([]byte(rawOutput))
	redactor, _ := redact.New(values, patterns)
	r.painter, r.redactor = repaint.NewPainter(r.terminal.State(), r.terminal.Palette(), 500), redactor.Strict()
	return r
}

func (r *recording) recordFrame(output string) (frame []byte) {
	r.terminal.Feed([]byte(output))
	frame, r.redactor = r.painter.AppendFrame(nil, r.terminal, r.redactor)
	r.player.Feed(frame)
	return frame
}

func TestNoFrameShowsFourCharactersOfASecret(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if flag.Lookup(name).Value.String() == flag.Lookup(name).DefValue {
			_ = flag.Set(name, value)
		}
	}
	controlSequence := regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		cols, rows := rapid.IntRange(6, 40).Draw(t, "cols"), rapid.IntRange(1, 8).Draw(t, "rows")
		secret := rapid.StringMatching(`[A-Z]([A-Zé密$]{2}[A-Z0-9]){1,12}`).Draw(t, "secret")
		r := newRecording(cols, rows, "", []string{secret}, nil)
		for output := testenv.DrawInFragments(random, secret, cols, rows); output != ""; {
			size := min(len(output), 1+random.IntN(24))
			frame := r.recordFrame(output[:size])
			output = output[size:]
			for _, text := range []string{controlSequence.ReplaceAllString(string(frame), "|"), locator.Text(r.player, true), r.player.State().Title, r.player.State().Clipboard} {
				if fragment := testenv.FindFragment(text, secret); fragment != "" {
					t.Fatalf("%q is in %q", fragment, text)
				}
			}
			if got, expected := locator.StyledText(r.player, false), locator.StyledText(r.redactor.Screen(r.terminal), false); got != expected {
				t.Fatalf("the player shows\n%s\nexpected\n%s", got, expected)
			}
		}
	})
}

func TestPlayerFollowsTheTerminal(t *testing.T) {
	// The raw output ends inside a sequence, with a scrolling region, insert mode and a character set.
	r := newRecording(10, 3, "before\r\n\x1b7\x1b[2;3r\x1b8\x1b[4h\x1b(0\x1b[3", []string{"hunter2"}, nil)
	for _, output := range []string{
		"1m\x1b(B\x1b[4l\x1b7\x1b[r\x1b8red\x1b[m\r\n",
		strings.Repeat("a line that wraps twice\r\n", 5),
		"\x1b[?1049h\x1b[?1002h\x1b[?1006h\x1b[?25l\x1b[5 q\x1b]2;title\a\amenu",
		"\x1b[?1049l\x1b[?1002l\x1b[?1006l\x1b[?25h\x1b[2 q\x1b]11;#102030\aend\r\n1\r\n2",
	} {
		r.recordFrame(output)
		got, expected := r.player.State(), r.terminal.State()
		if got.Feeds = expected.Feeds; got != expected || *r.player.Palette() != *r.terminal.Palette() {
			t.Errorf("after %q: got %+v, expected %+v", output, got, expected)
		}
		if got, expected := locator.StyledText(r.player, true), locator.StyledText(r.terminal, true); got != expected {
			t.Errorf("after %q: got\n%s\nexpected\n%s", output, got, expected)
		}
		for y := -expected.History; y < expected.Rows; y++ {
			if r.player.Row(y).Wrapped != r.terminal.Row(y).Wrapped {
				t.Errorf("after %q: row %d wraps differently", output, y)
			}
		}
		if frame := r.recordFrame(""); len(frame) > 0 {
			t.Errorf("an unchanged screen gave %q", frame)
		}
	}
}

func TestFramesFollowAKeyframe(t *testing.T) {
	r := newRecording(20, 3, "", []string{"hunter2"}, nil)
	r.recordFrame("one\r\nhunter2\x1b[4h")
	r.player = newTerminal(20, 3)
	r.player.Feed(repaint.AppendKeyframe(nil, r.terminal, r.player.Palette(), r.redactor))
	r.recordFrame("!\r\nthree\r\nfour")
	if got, expected := locator.Text(r.player, true), "one\n*******!\nthree\nfour"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestSkippedRowsAreCounted(t *testing.T) {
	r := newRecording(20, 2, "", []string{"hunter2"}, nil)
	r.recordFrame(strings.Repeat("row\r\n", 600))
	if got, expected := locator.Text(r.player, true), "[100 rows omitted]"+strings.Repeat("\nrow", 500); got != expected {
		t.Errorf("got %q", got)
	}
}

func TestTokenDrawnOverAnother(t *testing.T) {
	r := newRecording(30, 2, "", nil, []string{`ghp_\w+`})
	var frames []byte
	for _, output := range []string{"ghp_AAAA1111BBBB", "\x1b[5GCCCC2222", "\r<menu>", "\x1b]52;c;Z2hwX0NDQ0MyMjIy\a"} {
		frames = append(frames, r.recordFrame(output)...)
	}
	if fragment := testenv.FindFragment(string(frames)+r.player.State().Clipboard, "AAAA1111BBBB CCCC2222"); fragment != "" {
		t.Errorf("%q is in %q", fragment, frames)
	}
}

func BenchmarkFrame(b *testing.B) {
	r := newRecording(80, 30, "", []string{"hunter2-secret"}, nil)
	var output, frame []byte
	for i := range 500 {
		output = fmt.Appendf(output, "\x1b[32m%6d\x1b[m compiling the module with warnings about unused values\r\n", i)
	}
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		r.terminal.Feed(output)
		frame, _ = r.painter.AppendFrame(frame[:0], r.terminal, r.redactor)
	}
}
