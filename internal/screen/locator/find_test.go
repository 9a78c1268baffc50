package locator_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

func newScreen(cols, rows int, output string) *native.Terminal {
	t := native.New(emulator.Config{Cols: cols, Rows: rows, Scrollback: 100_000, Palette: emulator.DefaultPalette()})
	t.Feed([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	return t
}

func parseLocator(t testing.TB, source string) protocol.Locator {
	t.Helper()
	var l protocol.Locator
	if err := protocol.UnmarshalStrict([]byte(source), &l); err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return l
}

func compile(t testing.TB, source string) *locator.Query {
	t.Helper()
	q, err := locator.Compile(parseLocator(t, source))
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return q
}

// describe writes each match as text@row:start-end, with a span for each row.
func describe(matches []protocol.Match) string {
	var all []string
	for _, m := range matches {
		text := m.Text
		for _, s := range m.Spans {
			text += fmt.Sprintf("@%d:%d-%d", s.Row, s.Start, s.End)
		}
		all = append(all, text)
	}
	return strings.Join(all, "|")
}

func checkFinds(t *testing.T, s emulator.Screen, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		q := compile(t, c[0])
		for range 2 { // the second search reuses the buffers
			matches, err := q.Find(s)
			if actual := describe(matches); err != nil || actual != c[1] {
				t.Errorf("%s\n got %q, %v\nexpected %q", c[0], actual, err, c[1])
				break
			}
		}
	}
}

func TestLinesWrapsAndPadding(t *testing.T) {
	checkFinds(t, newScreen(10, 6, "abcdefghijkl\nfull-width\nnext\n> \na\tb"), [][2]string{
		{`{"text":"ijkl"}`, "ijkl@0:8-10@1:0-2"},
		{`{"text":"widthnext"}`, ""},
		{`{"text":"width\nnext"}`, "width\nnext@2:5-10@3:0-4"},
		{`{"text":"kl  \r\nfull"}`, "kl\nfull@1:0-10@2:0-4"},
		{`{"text":"^\\w+$","regex":true}`, "abcdefghijkl@0:0-10@1:0-2|next@3:0-4"},
		{`{"text":"ne.*","regex":true}`, "next@3:0-4"},
		{`{"text":"next  "}`, "next  @3:0-6"},
		{`{"text":"next       "}`, ""},
		{`{"text":"^> ","regex":true}`, "> @4:0-2"},
		{`{"text":"^> $","regex":true}`, ">         @4:0-10"},
		{`{"text":"^>$","regex":true}`, ">@4:0-1"},
		{`{"text":"next\\s+>","regex":true}`, "next\n>@3:0-10@4:0-1"},
		{`{"text":" next   > ","whitespace":"normalize"}`, "next >@3:0-10@4:0-1"},
		{`{"text":"^a.*kl f","regex":true,"whitespace":"normalize"}`, "abcdefghijkl f@0:0-10@1:0-10@2:0-1"},
		{`{"text":"a\tb"}`, "a       b@5:0-9"},
		{`{"text":"^> .*","regex":true}`, ">@4:0-1"},
		{`{"text":"(?i)NEXT +(\\w*)$|^> \\w?","regex":true}`, "next@3:0-4|>@4:0-1"},
		{`{"text":"^a .*","regex":true}`, "a       b@5:0-9"},
		{`{"text":"^> .+","regex":true}`, ""},
		{`{"text":"^>\\s{2}\\w*$|next( )+x?","regex":true}`, "next@3:0-4|>@4:0-1"},
		{`{"text":"next(\\d+ )+.*|next(: ){2}\\d*|next(x |y )+z?","regex":true}`, ""},
		{`{"text":"next\\n> ","regex":true}`, "next      \n> @3:0-10@4:0-2"},
		{`{"text":"^a b$|^next$","regex":true,"whitespace":"normalize"}`, "next@3:0-4|a b@5:0-9"},
		{`{"text":"^next > a","regex":true,"whitespace":"normalize"}`, "next > a@3:0-10@4:0-10@5:0-1"},
		{`{"text":"z*","regex":true}`, ""},
	})
}

func TestWideAndCombiningCharacters(t *testing.T) {
	checkFinds(t, newScreen(9, 6, "你好 x\ncafe\u0301 café\na👨‍👩‍👧z ❤️\n12345678你b"), [][2]string{
		{`{"text":"你好"}`, "你好@0:0-4"},
		{`{"text":"你 好"}`, ""},
		{`{"text":"x "}`, "x @0:5-7"},
		{`{"text":"café"}`, "cafe\u0301@1:0-4|café@1:5-9"},
		{`{"text":"cafe\u0301"}`, "cafe\u0301@1:0-4|café@1:5-9"},
		{`{"text":"cafe"}`, ""},
		{`{"text":"\\bcaf\\w\\b","regex":true}`, "cafe\u0301@1:0-4|café@1:5-9"},
		{`{"text":"\\bcaf\\b","regex":true}`, ""},
		{`{"text":"z"}`, "z@2:3-4"},
		{`{"text":"❤"}`, "❤@2:5-7"},
		{`{"text":"[👨👩👧]","regex":true}`, "👨@2:1-3"},
		{`{"text":"8你b"}`, "8你b@3:7-9@4:0-3"},
		{`{"text":"8你b "}`, "8你b @3:7-9@4:0-4"},
	})
}

func TestAnchorsChainsAndComposition(t *testing.T) {
	s := newScreen(24, 4, "\x1b[1mSave\x1b[0m all  \x1b[1mSave it\x1b[0m\nName: bob Name: al\n\x1b]8;;u\x1b\\link me\x1b]8;;\x1b\\ end")
	const bold = `"style":{"bold":true}`
	checkFinds(t, s, [][2]string{
		{`{"text":"Save","match":"last"}`, "Save@0:10-14"},
		{`{"text":"Save","nth":0}`, "Save@0:0-4"},
		{`{"text":"Save","nth":2}`, ""},
		{`{"text":"Save","after":{"text":"all"}}`, "Save@0:10-14"},
		{`{"text":"Save","before":{"text":"all"}}`, "Save@0:0-4"},
		{`{"text":"\\w+","regex":true,"match":"first","after":{"text":"Name:","nth":1}}`, "al@1:16-18"},
		{`{"text":"^\\w+","regex":true,"parent":{"text":"Name: "},"direction":"after"}`, "bob@1:6-9|al@1:16-18|link@2:0-4"},
		{`{"text":"e$","regex":true,"parent":{"text":"Save"}}`, "e@0:3-4|e@0:13-14"},
		{`{` + bold + `}`, "Save@0:0-4|Save it@0:10-17"},
		{`{` + bold + `,"parent":{"text":"Save all"}}`, ""},
		{`{` + bold + `,"parent":{"text":"Sa"}}`, "Sa@0:0-2|Sa@0:10-12"},
		{`{` + bold + `,"parent":{"text":"all"},"direction":"before"}`, "Save@0:0-4"},
		{`{` + bold + `,"text":"Save ","nth":1}`, "Save @0:10-15"},
		{`{"parent":{"text":"Save all"},"has":{` + bold + `}}`, "Save all@0:0-8"},
		{`{"parent":{"text":"Save \\w+","regex":true},"has_not":{"text":"all"}}`, "Save it@0:10-17"},
		{`{"and":[{"text":"Save all"},{` + bold + `}]}`, "Save@0:0-4"},
		{`{"or":[{"text":"Sa"},{"text":"ve"},{"text":"bob"}]}`, "Save@0:0-4|Save@0:10-14|bob@1:6-9"},
		{`{"link":"u"}`, "link me@2:0-7"},
		{`{"text":"me ","link":"u"}`, ""},
		{`{"text":"n","link":""}`, "n@2:9-10"},
	})
}

func TestRegionsAndHistory(t *testing.T) {
	checkFinds(t, newScreen(16, 3, "old one\nleft  │ two\nmore  │ words\n你好  │ one"), [][2]string{
		{`{"text":"old"}`, ""},
		{`{"text":"one","full":true}`, "one@-1:4-7|one@2:8-11"},
		{`{"text":"one","parent":{"text":"old one","full":true}}`, "one@-1:4-7"},
		{`{"text":"one","full":true,"region":{"w":99,"h":99}}`, "one@2:8-11"},
		{`{"text":"two words","whitespace":"normalize","region":{"x":8,"w":8,"h":3}}`, "two words@0:8-16@1:8-13"},
		{`{"text":"^\\w+$","regex":true,"region":{"y":1,"w":5,"h":2}}`, "more@1:0-4|你好@2:0-4"},
		{`{"text":"你","region":{"x":1,"w":9,"h":3}}`, ""},
		{`{"text":"e","region":{"x":50,"y":50,"w":1,"h":1}}`, ""},
		{`{"or":[{"text":"e","region":{"w":3,"h":1}},{"text":"e","region":{"x":8,"w":8,"h":3}}]}`, "e@0:1-2|e@2:10-11"},
	})
}

func TestColours(t *testing.T) {
	s := newScreen(9, 1, "d\x1b[31mr\x1b[91mR\x1b[38;5;196mi\x1b[38;2;255;0;0mt\x1b[38;2;99;99;99mg\x1b[0;4:3;58;5;2;44mu")
	for style, expected := range map[string]string{
		`"fg":"default"`: "du", `"fg":"#C0C0C0"`: "du", `"fg":"7"`: "",
		`"fg":"red"`: "r", `"fg":" 128, 0,0"`: "r", `"fg":"Bright-Red"`: "R", `"fg":"bright_red"`: "R",
		`"fg":"#ff0000"`: "Rit", `"fg":"196"`: "it", `"fg":"240"`: "g",
		`"bg":"blue"`: "u", `"underline_style":"curly","underline_color":"2"`: "u", `"bold":false,"underline_style":"none"`: "drRitg",
	} {
		matches, _ := compile(t, `{"text":"\\w","regex":true,"style":{`+style+`}}`).Find(s)
		actual := ""
		for _, m := range matches {
			actual += m.Text
		}
		if actual != expected {
			t.Errorf("%s matched %q, expected %q", style, actual, expected)
		}
	}
}

func TestAmbiguity(t *testing.T) {
	s := newScreen(20, 2, "a a a a a a a b")
	for _, source := range []string{`{"text":"a","match":"unique"}`, `{"text":"b","after":{"text":"a"}}`, `{"text":"b","before":{"text":"a","match":"any"}}`} {
		_, err := compile(t, source).Find(s)
		ambiguous, ok := errors.AsType[*locator.AmbiguousError](err)
		if !ok || len(ambiguous.Candidates) != 5 || err.Error() != "expected 'a' to match once, but found 7 matches" {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestMatchShapeAndMiddle(t *testing.T) {
	matches, _ := compile(t, `{"text":"efghij"}`).Find(newScreen(6, 2, "abcdefghij"))
	expected := []protocol.Match{{
		Text: "efghij", Start: protocol.Position{Column: 4}, End: protocol.Position{Column: 4, Row: 1},
		Spans: []protocol.Span{{Start: 4, End: 6}, {Row: 1, End: 4}},
	}}
	if !reflect.DeepEqual(matches, expected) {
		t.Fatalf("got %+v", matches)
	}
	if x, y := locator.GetMiddleCell(matches[0]); x != 1 || y != 1 {
		t.Errorf("middle is %d,%d", x, y)
	}
}

func TestBadLocators(t *testing.T) {
	for source, expected := range map[string]string{
		`{}`:                                     "nothing to look for",
		`{"text":""}`:                            "is empty",
		`{"text":"a","after":{"text":""}}`:       "is empty",
		`{"text":" ","whitespace":"normalize"}`:  "can match no cell",
		`{"text":"^$","regex":true}`:             "can match no cell",
		`{"text":"a\r"}`:                         `"a\r" has a control character`,
		`{"text":"\u001b[31ma"}`:                 "has a control character",
		`{"style":{}}`:                           "nothing to look for",
		`{"text":"\\d(","regex":true}`:           "invalid regex: missing closing ) in `\\d(`",
		`{"text":"a(?=b)","regex":true}`:         "look-around",
		`{"text":"[a-z&&[^b]]","regex":true}`:    "invalid regex: set operations",
		`{"style":{"fg":"#f00"}}`:                "color must be ",
		`{"style":{"bg":"256"}}`:                 "color must be ",
		`{"style":{"underline_style":"wavy"}}`:   "invalid underline style",
		`{"text":"a","match":"all"}`:             "invalid match mode",
		`{"text":"a","nth":-1}`:                  "nth counts from 0",
		`{"text":"a","region":{"w":0,"h":1}}`:    "invalid region 0,0,0,1",
		`{"text":"a","after":{"direction":"x"}}`: "nothing to look for",
		strings.Repeat(`{"parent":`, 99) + `{"text":"a"}` + strings.Repeat("}", 99): "too complex",
	} {
		if _, err := locator.Compile(parseLocator(t, source)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", source, err, expected)
		}
	}
}

func TestString(t *testing.T) {
	for source, expected := range map[string]string{
		`{"text":"Save"}`: "'Save'",
		`{"text":"Save","style":{"fg":"2","dim":false},"after":{"text":"File"}}`: "'Save' with fg 2, no dim after 'File'",
		`{"or":[{"text":"a"},{"link":"u"}],"region":{"w":2,"h":3}}`:              `'a' or (text with link "u") in region 0,0,2,3`,
		`{"parent":{"text":"a"},"has_not":{"text":"b"}}`:                         "'a' not containing 'b'",
		`{"text":"a","parent":{"text":"b"}}`:                                     "'a' within 'b'",
	} {
		if actual := compile(t, source).String(); actual != expected {
			t.Errorf("got %s, expected %s", actual, expected)
		}
	}
}

func TestNearestMiss(t *testing.T) {
	s := newScreen(20, 3, "gone\n\x1b[1;31mSaved\x1b[0m 3 files\nOpen   now\nf(x)")
	for source, expected := range map[string]string{
		`{"text":"Saved"}`:                             "",
		`{"text":"absent"}`:                            "",
		`{"text":"Saved","style":{"fg":"2"}}`:          "'Saved' is at row 0, column 0 with fg red, bold",
		`{"text":"Saved 3","style":{"bold":true}}`:     "'Saved 3' is at row 0, column 0, but column 6 has the default style; all of a match must have the style",
		`{"text":"saved"}`:                             "'Saved' is at row 0, column 0, in another case",
		`{"text":"Open now"}`:                          "'Open now' is at row 1, column 0, with other spacing; try --whitespace normalize",
		`{"text":"gone"}`:                              "'gone' is in the scrollback, 1 up from the top of the screen; search it with --full",
		`{"text":"now","region":{"w":3,"h":3}}`:        "'now' is at row 1, column 7, outside the region",
		`{"text":"Saved","after":{"text":"Open"}}`:     "'Saved' is at row 0, column 0, but not after 'Open'",
		`{"text":"now","after":{"text":"open"}}`:       "'Open' is at row 1, column 0, in another case",
		`{"text":"Saved","nth":1}`:                     "nth 1 is past the last match, which is nth 0",
		`{"text":"\\d files"}`:                         "'3 files' is at row 0, column 6, if the text is taken as a pattern; add --regex",
		`{"text":"f(x)","regex":true}`:                 "'f(x)' is at row 2, column 0, if the text is taken literally; drop --regex",
		`{"parent":{"text":"now"},"has":{"text":"x"}}`: "'now' is at row 1, column 7, but the filter on what it contains rules it out",
	} {
		actual, hints := compile(t, source).DescribeNearestMiss(s)
		for _, hint := range hints {
			actual += "; " + hint.Format(protocol.DialectCLI)
		}
		if actual != expected {
			t.Errorf("%s\n got %s\nexpected %s", source, actual, expected)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for _, kind := range []struct {
		name, line string
		rows       int
	}{
		{"viewport", "%6d compiling module with warnings about unused values\n", 30},
		{"10k", "%6d compiling module with warnings about unused values\n", 10_000},
		{"100k", "%6d compiling module with warnings about unused values\n", 100_000},
		{"10k-unicode", "%6d ✓ compiling módulo with warnings about 未使用 values\n", 10_000},
	} {
		var output strings.Builder
		for i := range kind.rows {
			fmt.Fprintf(&output, kind.line, i)
		}
		s := newScreen(80, 30, output.String())
		for _, c := range [][2]string{
			{"miss", `"text":"warnings about nothing"`},
			{"hits", `"text":"warnings"`},
			{"regex-miss", `"text":"error \\d+","regex":true`},
			{"regex-hits", `"text":"warn\\w+","regex":true`},
			{"regex-choice", `"text":"(?i)error|failed","regex":true`},
			{"normalize", `"text":"with nothing","whitespace":"normalize"`},
			{"styled", `"text":"warnings","style":{"bold":true}`},
		} {
			q := compile(b, fmt.Sprintf(`{%s,"full":%t}`, c[1], kind.rows > 30))
			b.Run(kind.name+"/"+c[0], func(b *testing.B) {
				for b.Loop() {
					if _, err := q.Find(s); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
