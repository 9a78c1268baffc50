package locator_test

import (
	"reflect"
	"testing"

	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

func TestText(t *testing.T) {
	s := newScreen(6, 5, "old\n\nab   你 \n\x1b[8mhid\n")
	if actual, expected := locator.Text(s, false), "\nab\n你\nhid"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
	if actual, expected := locator.Text(s, true), "old\n\nab\n你\nhid"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestStyledText(t *testing.T) {
	for output, expected := range map[string]string{
		"plain «text»":                             "plain ««text»",
		"\x1b[1;31mFAIL\x1b[m a\n\x1b[7m> two ":    "«bold red»FAIL«/» a\n«inverse»> two ",
		"\x1b[2ma\x1b[m \x1b[2mb  ":                "«dim»a b",
		"\x1b[31ma\x1b[m \x1b[38;5;99m你":           "«red»a«/» «99»你",
		"\x1b[97;44m OK \x1b[m":                    "«bright_white on blue» OK ",
		"\x1b[4:3;58;5;1m\x1b]8;;u»\x1b\\x":        "«curly-underline=red link=u%C2%BB»x",
		"\x1b[37;44m\x1b[2Jone two\n\x1b[41mthree": "«plain: white on blue»\none two\n«on red»three",
	} {
		if actual := locator.StyledText(newScreen(12, 3, output), false); actual != expected {
			t.Errorf("%q\n got %q\nexpected %q", output, actual, expected)
		}
	}
}

func TestMaskHidesChangesOfWidth(t *testing.T) {
	for _, c := range []struct{ mask, before, after, expected string }{
		{`\d+s`, "took 9s in all", "took \x1b[31m10s\x1b[m in all", "took ▒ in all"},
		{`\d+s`, "│9s left │\x1b[H", "│10s left│\x1b[H", "│▒ left  │"},
		{`\d+s`, "│ 9s  │\x1b[H", "│ 10s │\x1b[H", "│ ▒   │"},
		{`\d+s`, "9s    done", "100s  done", "▒     done"},
		{` *\d+%`, "get   9%", "get 100%", "get▒"},
		{`\d`, "1 22> ", "333 4> ", "▒ ▒>"},
		{`^> .`, "> \x1b[7m \x1b[m", "> _", "▒"},
		{`at .*`, "\x1b]2;at 1\aat 你好\nx", "\x1b]2;at 22\aat 5\nx", "▒\nx"},
	} {
		masks := []*textmatch.Pattern{compilePattern(t, c.mask)}
		before, after := locator.Mask(newScreen(16, 2, c.before), masks, nil), locator.Mask(newScreen(16, 2, c.after), masks, nil)
		if actual := locator.Text(before, false); actual != c.expected {
			t.Errorf("%q reads as %q, expected %q", c.before, actual, c.expected)
		}
		if !reflect.DeepEqual(before.AppendCells(nil, 0), after.AppendCells(nil, 0)) || before.State() != after.State() {
			t.Errorf("masked with %s, %q and %q differ", c.mask, c.before, c.after)
		}
	}
}

func TestMaskCrops(t *testing.T) {
	s := newScreen(8, 3, "old\ntop\n你好ab你\nend 12")
	v := locator.Mask(s, []*textmatch.Pattern{compilePattern(t, `\d+`)}, &protocol.Region{X: 1, Y: 1, W: 6, H: 9})
	if actual, expected := locator.Text(v, true), " 好ab\nnd ▒"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
	if state := v.State(); state.Cols != 6 || state.Rows != 2 || state.Cursor.X != 4 || state.Cursor.Y != 1 {
		t.Errorf("state is %+v", state)
	}
}
