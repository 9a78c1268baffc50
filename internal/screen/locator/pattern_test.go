package locator_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

func compilePattern(t testing.TB, expr string) *textmatch.Pattern {
	t.Helper()
	p, err := textmatch.Compile(expr, true)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRegexSyntax(t *testing.T) {
	for _, c := range []struct{ expr, text, expected string }{
		{`\d+`, "x٣4", "٣4"},
		{`\w+`, "naïve, 你好", "naïve|你好"},
		{`a\sb`, "a\u00a0b", "a\u00a0b"},
		{`[^\W\d]+`, "é1ü", "é|ü"},
		{`[\s-]+`, "a -b", " -"},
		{`[]\d]+`, "a]1", "]1"},
		{`[[:alpha:]\d]+`, "a1-", "a1"},
		{`\\d`, `\d1`, `\d`},
		{`\u00e9\u{21}`, "é!", "é!"},
		{"(?xi) a \\d # digit\n \\  b", "A1 B", "A1 B"},
		{`^b$`, "a\nb\nc", "b"},
		{`\Ab`, "a\nb", ""},
		{`\b(a|ab)\b`, "é ab éa", "ab"},
		{`é\B.`, "é éa", "éa"},
		{`é+`, "xe\u0301éy", "e\u0301é"},
		{`한`, "\u1112\u1161\u11ab!", "\u1112\u1161\u11ab"},
		{`x*`, "axb", "x"},
		{`(?i)error|FAILED`, "an Error\nfailed\nfine", "Error|failed"},
		{`(?i)kelvin`, "\u212aELVIN", "\u212aELVIN"},
	} {
		p := compilePattern(t, c.expr)
		var actual []string
		all := p.FindAllIndex([]byte(c.text))
		for _, at := range all {
			actual = append(actual, c.text[at[0]:at[1]])
		}
		if strings.Join(actual, "|") != c.expected || p.MatchString(c.text) != (c.expected != "") {
			t.Errorf("%s in %q: got %q, expected %q", c.expr, c.text, actual, c.expected)
		}
		if first, _ := p.FindIndexBefore([]byte(c.text), time.Time{}); len(all) > 0 && !reflect.DeepEqual(first, all[0]) {
			t.Errorf("%s in %q: the first match is %v, expected %v", c.expr, c.text, first, all[0])
		}
	}
}

// On ASCII, the fast paths and the syntax translation must change nothing.
func FuzzPatternAgreesWithRegexp(f *testing.F) {
	f.Add(`^\w+ (b|cd)*$`, "a b\nx cdb\n")
	f.Add(`(?i)ab|[^x]c\b`, "AB\nc")
	f.Add(`x*|b`, "xab")
	f.Fuzz(func(t *testing.T, expr, text string) {
		p, err := textmatch.Compile(expr, true)
		re, reErr := regexp.Compile("(?m)" + expr)
		special := func(c rune) bool { return c > unicode.MaxASCII || c == '\v' }
		if err != nil || reErr != nil || strings.ContainsFunc(expr+text, special) || strings.Contains(expr, `\Q`) {
			return
		}
		var expected [][]int
		for _, at := range re.FindAllStringIndex(text, -1) {
			if at[0] < at[1] {
				expected = append(expected, at)
			}
		}
		if actual := p.FindAllIndex([]byte(text)); !reflect.DeepEqual(actual, expected) || p.MatchString(text) != re.MatchString(text) {
			t.Fatalf("got %v, expected %v", actual, expected)
		}
		if actual, _ := p.FindIndexBefore([]byte(text), time.Time{}); expected != nil && !reflect.DeepEqual(actual, expected[0]) {
			t.Fatalf("the first match is %v, expected %v", actual, expected[0])
		}
	})
}

// Whatever is on the screen, a match's cells spell its text, and nothing panics.
func FuzzFind(f *testing.F) {
	f.Add("ab 你好e\u0301\n\x1b[1mx\ty", `\S+\s*`, true, uint8(5), uint8(1))
	f.Add("abc      \nd", "c ", false, uint8(4), uint8(0))
	f.Fuzz(func(t *testing.T, output, text string, regex bool, cols, left uint8) {
		s := newScreen(int(cols%20)+2, 3, output)
		region := &protocol.Region{X: int(left % 4), W: 9, H: 2}
		for _, l := range []protocol.Locator{
			{Text: &text, Regex: regex, Full: true},
			{Text: &text, Regex: regex, Whitespace: "normalize", Region: region},
			{Text: &text, Regex: regex, Direction: "after", Parent: &protocol.Locator{Text: new("a"), Region: region}},
		} {
			q, err := locator.Compile(l)
			if err != nil {
				return
			}
			matches, _ := q.Find(s)
			for _, m := range matches {
				var cells string
				for _, span := range m.Spans {
					for _, c := range s.AppendCells(nil, span.Row)[span.Start:span.End] {
						cells += c.Text
					}
				}
				if !strings.Contains(removeSpace(cells), removeSpace(m.Text)) {
					t.Fatalf("the cells of %q hold %q", m.Text, cells)
				}
			}
			q.DescribeNearestMiss(s)
		}
		p, _ := textmatch.Compile(text, regex)
		locator.StyledText(locator.Mask(s, []*textmatch.Pattern{p}, region), true)
	})
}

func removeSpace(s string) string { return strings.Join(strings.Fields(s), "") }
