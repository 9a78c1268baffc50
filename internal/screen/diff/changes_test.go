package diff

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/protocol"
)

func drawScreen(lines ...string) emulator.Screen {
	term := native.New(emulator.Config{Cols: 40, Rows: 8, Palette: emulator.DefaultPalette()})
	term.Feed([]byte(strings.Join(lines, "\x1b[m\r\n")))
	return term
}

func buildPage(from int) []string {
	lines := []string{"title"}
	for n := range 6 {
		lines = append(lines, fmt.Sprint("the line with the number ", from+n))
	}
	return append(lines, "status")
}

func TestRows(t *testing.T) {
	for name, c := range map[string]struct {
		old, now []string
		expected string
	}{
		"nothing":         {[]string{"a"}, []string{"a"}, ""},
		"scrolled down":   {buildPage(0), buildPage(1), "rows 2-6 moved up 1\n6|the line with the number 6"},
		"scrolled up":     {buildPage(2), buildPage(0), "rows 1-4 moved down 2\n1|the line with the number 0\n2|the line with the number 1"},
		"printed again":   {buildPage(0)[1:4], slices.Repeat(buildPage(0)[1:4], 2), "3|the line with the number 0\n4|the line with the number 1\n5|the line with the number 2"},
		"all new":         {buildPage(0), []string{"a", "~", "~"}, "screen:\n0|a\n1-2|~"},
		"inverse":         {[]string{"menu", "\x1b[7ma", "b"}, []string{"menu", "a", "\x1b[7mb"}, "1|a\n2|«inverse»b"},
		"by colour":       {[]string{"menu", "a"}, []string{"menu", "\x1b[35ma"}, "1|«magenta»a"},
		"by background":   {[]string{"menu", "a"}, []string{"menu", "\x1b[30;46m a b  "}, "1| «on cyan»a b"},
		"grey is dim":     {[]string{"menu"}, []string{"menu", "\x1b[38;5;240mhint"}, "1|«dim»hint"},
		"subtle":          {[]string{"the menu of the day", "a"}, []string{"the menu of the day", "\x1b[3ma"}, "1|«italic»a"},
		"syntax is noise": {[]string{"x"}, []string{"x", "\x1b[31ma\x1b[32mb\x1b[33mc\x1b[34md \x1b[7me"}, "1|abcd «inverse»e"},
		"drawn cursor":    {[]string{"x"}, []string{"x", "ab\x1b[7m "}, "1|ab«inverse» "},
		"rule":            {[]string{"x"}, []string{"x", "\x1b[34m╭" + strings.Repeat("─", 30) + "╮"}, "1|╭«─×30»╮"},
	} {
		if actual := strings.Join(Rows(drawScreen(c.old...), drawScreen(c.now...), protocol.FormatBrief).Lines(), "\n"); actual != c.expected {
			t.Errorf("%s: got\n%s\nexpected\n%s", name, actual, c.expected)
		}
	}
}

func TestChangesRebuildTheScreen(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	line := rapid.SampledFrom(append(buildPage(0), "", "", "~"))
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(line, 16, 16).Draw(t, "lines")
		old, now := all[4:12], slices.Clone(all[rapid.IntRange(0, 8).Draw(t, "top"):][:8])
		now[rapid.IntRange(0, 7).Draw(t, "edited")] = line.Draw(t, "edit")
		d, actual := Rows(drawScreen(old...), drawScreen(now...), protocol.FormatPlain), slices.Clone(old)
		if d.Whole {
			clear(actual)
		}
		if m := d.Moved; m != nil {
			copy(actual[m.First:m.Last+1], old[m.First+m.By:])
		}
		for _, run := range d.Runs {
			for y := run.First; y <= run.Last; y++ {
				actual[y] = run.Text
			}
		}
		if !slices.Equal(actual, now) {
			t.Fatalf("%q gives %q, not %q", d.Lines(), actual, now)
		}
	})
}

func TestNodes(t *testing.T) {
	node := func(depth int, ref string, states ...string) protocol.Node {
		return protocol.Node{Depth: depth, Ref: ref, Role: "text", States: states}
	}
	old := []protocol.Node{node(0, "a"), node(1, "b"), node(2, "c"), node(1, "d"), node(1, "e")}
	now := []protocol.Node{node(0, "a"), node(1, "e", "focused"), node(2, "f")}
	now[0].Bounds = &protocol.Region{W: 1}
	expected := []string{"- text ref=b", "- text ref=d", "~ text focused ref=e", "+   text ref=f"}
	if actual := Nodes(old, now); !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
}
