package locator_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// newPaneScreen has a focused pane with a selected line, an empty pane, and a popup over two panes.
func newPaneScreen() emulator.Screen {
	return newScreen(32, 9, strings.NewReplacer("<", "\x1b[32m", ">", "\x1b[m", "[", "\x1b[m\x1b[44m").Replace(`<╭─Files────╮>╭─Log──────────────╮
<│>a.txt     <│>│500ms a.txt       │
<│[b.txt     ><│>│1500ms            │
<│>c.txt     <│>│    ┌─Tip───┐     │
<╰───2 of 3─╯>│left│b.txt  │right│
╭─Stash────╮╰────│       │─────╯
│          │╭─Log│       │ails─╮
│          ││    └───────┘     │
╰──────────╯╰──────────────────╯`))
}

func TestPaneAndLineScopes(t *testing.T) {
	checkFinds(t, newPaneScreen(), [][2]string{
		{`{"text":"a.txt","pane":"Files"}`, "a.txt@1:1-6"},
		{`{"text":"a.txt","pane":"1"}`, "a.txt@1:19-24"},
		{`{"text":"a.txt","pane":"/^f/i"}`, "a.txt@1:1-6"},
		{`{"text":"txt","pane":"Stash"}`, ""},
		{`{"text":"^\\w+$","regex":true,"pane":"1"}`, "1500ms@2:13-19"},
		{`{"text":"b.txt","pane":"1"}`, ""},
		{`{"text":"left +right","regex":true,"pane":"1"}`, "left         right@4:13-31"},
		{`{"text":"b.txt","pane":"Tip"}`, "b.txt@4:18-23"},
		{`{"text":"2 of 3","pane":"Files"}`, ""},
		{`{"text":"2 of 3","pane":"Files","border":true}`, "2 of 3@4:4-10"},
		{`{"text":"txt","focused":true,"line":0}`, "txt@1:3-6"},
		{`{"text":"txt","pane":"Files","line":-1}`, "txt@3:3-6"},
		{`{"text":".+","regex":true,"selected":true}`, "b.txt@2:1-6"},
		{`{"text":"txt","selected":true,"line":1}`, "txt@2:3-6"},
		{`{"text":"Log","line":0}`, "Log@0:14-17"},
		{`{"pane":"Files"}`, "a.txt\nb.txt\nc.txt@1:1-11@2:1-11@3:1-11"},
		{`{"pane":"Files","selected":true}`, "b.txt@2:1-11"},
		{`{"text":"txt","parent":{"pane":"Files"},"nth":2}`, "txt@3:3-6"},
		{`{"style":{"bg":"blue"},"parent":{"pane":"Files"}}`, "b.txt     @2:1-11"},
		{`{"or":[{"text":"x","pane":"Missing"},{"text":"Tip"}]}`, "Tip@3:19-22"},
		{`{"text":"500ms"}`, "500ms@1:13-18|500ms@2:14-19"},
		{`{"text":"500ms","word":true}`, "500ms@1:13-18"},
		{`{"text":"1|15|1500ms","regex":true,"word":true}`, "1500ms@2:13-19"},
	})
}

func TestUnresolvedScopesAreErrors(t *testing.T) {
	for source, expected := range map[string]string{
		`{"text":"x","pane":"Fils"}`:                                    "pane 'Fils' was not found; the panes are 0 'Files', 1 'Log', 2 'Tip', 3 'Stash', 4 'Log ails'",
		`{"text":"x","pane":"5"}`:                                       "pane 5 was not found",
		`{"text":"x","pane":"Lo"}`:                                      "pane 'Lo' matches 2 panes; they are 1 'Log', 4 'Log ails'",
		`{"text":"x","pane":"Stash","focused":true}`:                    "pane 3 'Stash' is not focused; the focused pane is 0 'Files'",
		`{"text":"x","pane":"Files","line":3}`:                          "there is no line 3; the line count is 3",
		`{"text":"x","pane":"Stash","line":-1}`:                         "there is no line -1",
		`{"text":"x","pane":"Files","line":0,"selected":true}`:          "line 0 is not selected; line 1 is",
		`{"text":"x","pane":"1","selected":true}`:                       "no line is set apart as selected; the candidates are row 1 '500ms a.txt' with the default style",
		`{"text":"x","parent":{"pane":"Fils"}}`:                         "pane 'Fils' was not found",
		`{"text":"x","after":{"text":"Erors"}}`:                         "the anchor 'Erors' was not found",
		`{"text":"x","before":{"text":"Erors"}}`:                        "the anchor 'Erors' was not found",
		`{"text":"x","parent":{"text":"Erors"},"direction":"after"}`:    "the anchor 'Erors' was not found",
		`{"text":"x","after":{"text":"Tip"},"before":{"text":"Files"}}`: "the anchor 'Tip' does not precede the anchor 'Files'",
		`{"or":[{"text":"x","pane":"Fils"},{"text":"absent"}]}`:         "pane 'Fils' was not found",
	} {
		_, err := compile(t, source).Find(newPaneScreen())
		if _, ok := errors.AsType[*locator.ScopeError](err); !ok || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%s\nexpected %s\nactual   %v", source, expected, err)
		}
	}
}

func TestStatedStyles(t *testing.T) {
	s := newScreen(10, 3, "\x1b[42mheader\x1b[m\n\x1b[46mitem")
	query := compile(t, `{"selected":true}`)
	if _, err := query.Find(s); err == nil || !strings.Contains(err.Error(), "row 1 'item' with bg cyan") {
		t.Errorf("expected two candidates, actual %v", err)
	}
	stated, err := locator.CompileStatedStyles(&protocol.TextStyle{Bg: "cyan"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	query.SetStatedStyles(stated)
	if matches, err := query.Find(s); err != nil || describe(matches) != "item@1:0-10" {
		t.Errorf("expected the cyan line, actual %s, %v", describe(matches), err)
	}
}

func TestView(t *testing.T) {
	for source, expected := range map[string]string{
		`{"pane":"1"}`:                               "500ms a.txt\n1500ms\n\nleft         right",
		`{"pane":"1","mask":["\\d+ms"]}`:             "▒ a.txt\n▒\n\nleft         right",
		`{"pane":"Files","mask_region":["1,1,1,2"]}`: "▒.txt\n▒.txt\nc.txt",
		`{"line":4,"mask_pane":["1"]}`:               "╰───2 of 3─╯│▒▒▒▒│b.txt  │▒▒▒▒▒│",
		`{"mask_pane":["Fils"]}`:                     "pane 'Fils' was not found",
	} {
		var options protocol.MaskOptions
		if err := json.Unmarshal([]byte(source), &options); err != nil {
			t.Fatal(err)
		}
		view, err := locator.CompileView(newPaneScreen(), options, locator.StatedStyles{})
		if err != nil {
			t.Fatal(err)
		}
		var actual string
		if cropped, _, err := view.Apply(newPaneScreen()); err != nil {
			actual, _, _ = strings.Cut(err.Error(), ";")
		} else {
			actual = locator.Text(cropped, false)
		}
		if actual != expected {
			t.Errorf("%s\nexpected %q\nactual   %q", source, expected, actual)
		}
	}
}

func TestLinePatterns(t *testing.T) {
	s := newScreen(8, 6, "one\n\n────────\na wrapped line\n> ")
	for patterns, expected := range map[string]string{
		"on|wrapped line|> ": "",
		"one|wrapped":        "expected 2 non-blank lines, found 3",
		"wrapped|one|>":      "non-blank line 0 does not contain 'wrapped'",
	} {
		lines, err := locator.CompileLinePatterns(strings.Split(patterns, "|"), false, false)
		if err != nil {
			t.Fatal(err)
		}
		if actual := cmp.Or(lines.Compare(s), &locator.LineMismatch{}); actual.Summary != expected {
			t.Errorf("%s: expected %q, actual %q\n%s", patterns, expected, actual.Summary, actual.Table)
		}
	}
}

func TestNoBreakSpace(t *testing.T) {
	checkFinds(t, newScreen(30, 3, "Error:\u00a0disk full\n5\u202fkm or 5 km"), [][2]string{
		{`{"text":"Error: disk"}`, "Error:\u00a0disk@0:0-11"},
		{`{"text":": d[i]sk","regex":true}`, ":\u00a0disk@0:5-11"},
		{`{"text":"5\u00a0km"}`, "5\u202fkm@1:0-4|5 km@1:8-12"},
		{`{"text":"5\\u202fkm","regex":true}`, "5\u202fkm@1:0-4"},
	})
	if pattern, err := textmatch.Compile(`^\S+ disk`, true); err != nil || !pattern.MatchString("Error:\u00a0disk") {
		t.Errorf("MatchString does not read a no-break space as a space; error %v", err)
	}
}

func TestLocatorRejectsFlatParameters(t *testing.T) {
	query := protocol.Query{Locator: &protocol.Locator{Text: new("ok")}, Whitespace: "exact"}
	if _, err := locator.FromQuery(&query); err != nil {
		t.Errorf("a default value was rejected: %v", err)
	}
	query.Fg = "red"
	if _, err := locator.FromQuery(&query); err == nil || !strings.Contains(err.Error(), `"fg"`) {
		t.Errorf("expected an error that names fg, actual %v", err)
	}
}

func TestSearchDeadline(t *testing.T) {
	s := newScreen(80, 24, strings.Repeat(strings.Repeat("a ", 39)+"\n", 20_000))
	for _, expr := range []string{`(\w+ ){1,50}\d{3}\w`, `(\w+\s){1,50}\d{3}\w`} { // within a line, and across lines
		for _, word := range []bool{false, true} {
			query, err := locator.Compile(protocol.Locator{Text: &expr, Regex: true, Full: true, Word: word})
			if err != nil {
				t.Fatal(err)
			}
			query.SetDeadline(time.Now())
			if _, err := query.Find(s); !errors.Is(err, textmatch.ErrSearchTimeout) {
				t.Errorf("%s, word %v: expected ErrSearchTimeout, actual %v", expr, word, err)
			}
		}
	}
}

// A search that can be interrupted takes another path, which must find the same matches.
func TestDeadlineChangesNoMatch(t *testing.T) {
	s := newScreen(80, 24, strings.Repeat("ab12 éab3 ab\n", 1500))
	query, err := locator.Compile(protocol.Locator{Text: new(`^ab\d{1,20}|b\n|x*`), Regex: true, Full: true})
	if err != nil {
		t.Fatal(err)
	}
	expected, _ := query.Find(s)
	query.SetDeadline(time.Now().Add(time.Hour))
	if actual, err := query.Find(s); err != nil || len(actual) != 3000 || describe(actual) != describe(expected) {
		t.Errorf("expected %d matches, actual %d, error %v", len(expected), len(actual), err)
	}
}
