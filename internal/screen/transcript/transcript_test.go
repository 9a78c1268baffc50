package transcript

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestBufferKeepsTheEnd(t *testing.T) {
	var b Buffer
	all := bytes.Repeat([]byte("0123456789a"), Limit/10)
	b.Append(all[:5])
	b.Append(all[5:])
	actual, lost := b.Slice(3, b.End())
	if expected := all[len(all)-Limit:]; !bytes.Equal(actual, expected) || lost != int64(len(all)-Limit-3) {
		t.Errorf("got %d bytes and lost %d", len(actual), lost)
	}
	if actual, lost := b.Slice(0, 10); len(actual) != 0 || lost != 10 {
		t.Errorf("an evicted span gave %q and lost %d", actual, lost)
	}
}

func TestReplayAndStream(t *testing.T) {
	for _, c := range []struct{ raw, ended, printed string }{
		{"a\tb\r\n", "a\tb", "a\tb\n"},
		{"\x1b]0;✜ title\a✜", "✜", "✜"},
		{"10%\r99%\r\n", "99%", "10%\n99%\n"},
		{"one\r\ntwo\r\n\x1b[2A\x1b[Kuno\r\n\n", "uno\ntwo", "one\ntwo\nuno\n\n"},
		{"kept\r\n\x1b]133;D;0\a>\x1b[H\x1b[2J\x1b[3Jold\x1b[H\x1b[2Jnew", "kept\n>\nnew", "kept\n>\nold\nnew"},
		{"\x1b[?1049hfull\x1b[?1049lafter", "after", "full\nafter"},
		{"ab\x1b[6Gcd\x1b[3b\x1b(0q\x1b(Bq", "ab   cdddd─q", "ab cdddd─q"},
		{"10%\b\b\b20%\x1b[3D30%\x1b[G40%", "40%", "10%\n20%\n30%\n40%"},
		{"  wraps over the edge \x1b[31mtwice\x1b[m", "  wraps over the edge twice", "  wraps over the edge twice"},
		{strings.Repeat("x\r\n", 20000), strings.Repeat("x\n", 19999) + "x", strings.Repeat("x\n", 20000)},
	} {
		replay, stream := NewReplay(12, 4, Start{}), NewStream()
		for i, part := range strings.Split(c.raw, "\x1b]133;D;0\a") {
			if i > 0 {
				replay.NoteCommandEnd()
			}
			replay.Feed([]byte(part))
		}
		stream.Feed([]byte(c.raw))
		if actual := string(replay.Text()); actual != c.ended {
			t.Errorf("%.40q ended up as %.40q, expected %.40q", c.raw, actual, c.ended)
		}
		if actual := string(stream.Text()); actual != c.printed {
			t.Errorf("%.40q printed %.40q, expected %.40q", c.raw, actual, c.printed)
		}
	}
}

func TestReplayFromAfterAPrompt(t *testing.T) {
	for raw, expected := range map[string]string{
		"Math\x1b[8G\x1b[Kh.max": "Math.max",
		"  wraps over the edge":  "  wraps over the edge",
		"\r\x1b[K  redrawn":      "  redrawn",
		"\rab":                   "ab",
		"x\rab":                  "ab  x",
		"\r\n  next":             "  next",
	} {
		replay := NewReplay(12, 4, Start{Column: 4})
		replay.Feed([]byte(raw))
		if actual := string(replay.Text()); actual != expected {
			t.Errorf("%q ended up as %q, expected %q", raw, actual, expected)
		}
	}
}

func TestGrepJoinsGroupsThatTouch(t *testing.T) {
	actual := Grep("x\nx\na\nb\nc\nx", func(line string) bool { return line == "x" }, 1)
	if expected := "x\nx\na\n--\nc\nx"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func FuzzCapLosesNothingAndFits(f *testing.F) {
	f.Add("one\ntwo\nthree\nfour", uint8(9))
	f.Add("你好你好你好", uint8(5))
	f.Add("abc", uint8(0))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		head, cut, tail := Cap(text, int(limit)+1)
		if head+cut+tail != text || len(head+tail) > int(limit)+1 || utf8.ValidString(text) && !utf8.ValidString(cut) {
			t.Errorf("got %q, %q, %q", head, cut, tail)
		}
	})
}
