package locator

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/pane"
)

const (
	// maxColorRuns is the number of style changes in a row above which they count as syntax
	// highlighting or a chart, and are omitted.
	maxColorRuns = 3
	// maxColorDistance is the largest difference in any channel between two colours that count as equal.
	maxColorDistance = 28
	// longRule is the length from which a horizontal line is abbreviated to its character and count.
	longRule = 12
)

// StyledRows returns each row of the live screen as StyledText tags it: with
// every style, and with only those that set text apart, as a selection or dim
// text is. The colours that most of the screen has are left out of both. In the
// brief rows, a long line is given by its length: «─×78».
func StyledRows(s emulator.Screen) (exact, brief []string) {
	var g grid
	g.reset(s, false)
	plain := getPlainStyle(&g)
	var text []byte
	for y := range g.rows {
		cells := g.row(y)
		text = appendStyledRow(text[:0], cells, plain)
		exact = append(exact, string(text))
		if bytes.Contains(text, []byte("«")) { // with no tag, there is no style to leave out
			simplify(cells, plain, s.Palette())
			text = appendStyledRow(text[:0], cells, plain)
		}
		brief = append(brief, countRules(string(text)))
	}
	return exact, brief
}

// simplify keeps the styles of words. It clears those of blanks and borders, except for a single
// styled blank, such as a cursor that the program draws.
func simplify(cells []emulator.Cell, plain emulator.Style, p *emulator.Palette) {
	var words []int
	for i := range cells {
		c := &cells[i]
		c.Style = simplifyStyle(c.Style, plain, p)
		if r, _ := utf8.DecodeRuneInString(c.Text); r != ' ' && !pane.IsDrawing(r) {
			words = append(words, i)
		}
	}
	runs, last := 0, plain
	for _, i := range words {
		if style := cells[i].Style; style != last {
			if last = style; style != plain {
				runs++
			}
		}
	}
	styles := make([]emulator.Style, len(cells))
	for i := range styles {
		lone := func(j int) bool {
			return j < 0 || j == len(cells) || !areBlanksEquivalent(cells[i].Style, cells[j].Style)
		}
		if styles[i] = plain; cells[i].Text == " " && lone(i-1) && lone(i+1) && !areBlanksEquivalent(cells[i].Style, plain) {
			styles[i] = cells[i].Style
		}
	}
	for n, i := range words {
		if styles[i] = cells[i].Style; runs > maxColorRuns {
			styles[i] = emulator.Style{Fg: plain.Fg, Bg: styles[i].Bg, Attrs: styles[i].Attrs & (emulator.Inverse | emulator.Hidden)}
		}
		if n > 0 && styles[words[n-1]] == styles[i] {
			for between := words[n-1]; between < i; between++ {
				styles[between] = styles[i]
			}
		}
	}
	for i := range cells {
		cells[i].Style = styles[i]
	}
	unifyWordStyles(cells, plain)
}

// unifyWordStyles assigns each word or number its most frequent style, so that no
// tag splits it. A tie goes to the style that is not plain.
func unifyWordStyles(cells []emulator.Cell, plain emulator.Style) {
	for start := 0; start < len(cells); start++ {
		end := findWordEnd(cells, start)
		word := cells[start:end]
		start = max(start, end-1)
		if !slices.ContainsFunc(word, func(c emulator.Cell) bool { return c.Style != word[0].Style }) {
			continue
		}
		counts, best := map[emulator.Style]int{}, plain
		for _, c := range word {
			if counts[c.Style]++; counts[c.Style] > counts[best] || counts[c.Style] == counts[best] && best == plain {
				best = c.Style
			}
		}
		for i := range word {
			word[i].Style = best
		}
	}
}

// findWordEnd returns the index after the word at start: letters, digits,
// underscores, and points or commas between digits.
func findWordEnd(cells []emulator.Cell, start int) int {
	runeAt := func(i int) (r rune) {
		if start <= i && i < len(cells) {
			r, _ = utf8.DecodeRuneInString(cells[i].Text)
		}
		return r
	}
	for end := start; ; end++ {
		r := runeAt(end)
		inNumber := (r == '.' || r == ',') && unicode.IsDigit(runeAt(end-1)) && unicode.IsDigit(runeAt(end+1))
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && !inNumber {
			return end
		}
	}
}

// simplifyStyle reads a grey as dim or as plain, and drops the text's colour where
// a background already sets it apart.
func simplifyStyle(s, plain emulator.Style, p *emulator.Palette) emulator.Style {
	const kept = emulator.Bold | emulator.Dim | emulator.Inverse | emulator.Hidden | emulator.Strike
	if s == plain {
		return s
	}
	brief := emulator.Style{Fg: plain.Fg, Bg: plain.Bg, Attrs: s.Attrs & kept, Underline: min(s.Underline, emulator.UnderlineSingle)}
	fg, bg := p.Resolve(s.Fg, p.Foreground), p.Resolve(s.Bg, p.Background)
	switch {
	case pane.GetColorDistance(bg, p.Resolve(plain.Bg, p.Background)) > maxColorDistance:
		brief.Bg = s.Bg
	case s.Fg == plain.Fg || s.Attrs&emulator.Inverse != 0:
	case max(fg.R, fg.G, fg.B)-min(fg.R, fg.G, fg.B) > maxColorDistance:
		brief.Fg = s.Fg
	case 4*pane.GetColorDistance(fg, bg) < 3*pane.GetColorDistance(p.Resolve(plain.Fg, p.Foreground), bg):
		brief.Attrs |= emulator.Dim
	}
	return brief
}

func countRules(text string) string {
	if !strings.ContainsFunc(text, pane.IsDrawing) {
		return text
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if pane.IsDrawing(r) {
			size = len(text) - len(strings.TrimLeft(text, text[:size]))
		}
		if n := size / utf8.RuneLen(r); n >= longRule {
			fmt.Fprintf(&b, "«%c×%d»", r, n)
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}
