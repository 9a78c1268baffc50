package runner

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

type anyCommand struct{}

func (anyCommand) Parse([]string) (*protocol.Spec, any, error) { return nil, nil, nil }

func (anyCommand) Run(context.Context, *client.Terminal, script.Line, func(string) (string, bool)) error {
	return nil
}

func newTestParser(t *testing.T) *parser {
	return &parser{test: &Test{File: filepath.Join(t.TempDir(), "a")}, commands: anyCommand{}}
}

// FuzzParsers checks that an error's line number is within its file.
func FuzzParsers(f *testing.F) {
	f.Add("isolate a\nmatrix --size 1x1 --env=A=b,c\nsetup --timeout 1 a\nopen\nsubmit \"${A}\" $'\\e' \\d\n")
	f.Add("<!-- tui-test: isolate -->\n1. > ```console\n   > $ cat <<E\n   > > E\n   > ...\n   > [1]\n   > ```\n")
	f.Fuzz(func(t *testing.T, content string) {
		lineCount := strings.Count(content, "\n") + strings.Count(content, "\r") + 1
		for _, parse := range []func(*parser, io.Reader) *LocatedError{(*parser).parseTUI, (*parser).parseMarkdown} {
			p := newTestParser(t)
			if err := parse(p, strings.NewReader(content)); err != nil && err.File == p.test.File && err.Line > lineCount {
				t.Errorf("%+v", err)
			}
		}
	})
}

func TestMarkdownSelectsBlocks(t *testing.T) {
	for content, expectedCount := range map[string]int{
		"~~~shell-session\n$ a\n~~~":                                                  1,
		"~~~ {#id .console .numberLines}\n$ a\n~~~":                                   1,
		"~~~console,ignore\n$ a\n~~~":                                                 1,
		"~~~sh\n$ a\n~~~":                                                             0,
		"Text:\n\n    ~~~console\n    $ a\n    ~~~":                                   0,
		"\t~~~console\n\t$ a\n\t~~~":                                                  0,
		"1. Text\nlazy\n\n    ~~~console\n    $ a\n    ~~~":                           1,
		"- a\n  - b\n\n    ~~~console\n    $ a\n    ~~~":                              1,
		"- a\n\n      ~~~console\n      $ a\n      ~~~":                               0,
		"- a\n\nText\n\n    ~~~console\n    $ a\n    ~~~":                             0,
		"~~~console\n$ for n in 1; do\n> a\n> done\n$ b 'c\n> $ d'\n$ e &&\n$ f\n~~~": 3,
	} {
		p := newTestParser(t)
		if err := p.parseMarkdown(strings.NewReader(content)); err != nil || len(p.test.Steps) != expectedCount {
			t.Errorf("%q: got %d steps and error %v, expected %d steps", content, len(p.test.Steps), err, expectedCount)
		}
	}
}

func TestElisions(t *testing.T) {
	for _, c := range []struct {
		expected, actual string
		match            bool
		shown            string
	}{
		{"a,...,c", "a,c", true, "a,c"},
		{"...", "", true, ""},
		{"took ... ms,...", "took 5 ms,x,y", true, "took 5 ms,x,y"},
		{"a.c", "abc", false, "a.c"},
		{"a...", "a,b", false, "a"},
		{"...,b ...,z", "a,b 1,c", false, "a,b 1,z"},
	} {
		expected, actual := strings.Split(c.expected, ","), trimBlankLines(strings.Split(c.actual, ","))
		if matchLines(expected, actual) != c.match || !slices.Equal(fillElisions(expected, actual), trimBlankLines(strings.Split(c.shown, ","))) {
			t.Errorf("%+v: shown as %q", c, fillElisions(expected, actual))
		}
	}
}
