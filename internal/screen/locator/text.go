package locator

import (
	"bytes"
	"strings"
	"unicode"

	"tuitest.example/tui-test/emulator"
)

// Text returns the screen's rows, after the history's if full is set, without
// trailing whitespace. Wrapped rows are not joined.
func Text(s emulator.Screen, full bool) string {
	var g grid
	g.reset(s, full)
	text := make([]byte, 0, g.rows*(min(g.cols, typicalWidth)+1))
	for y := g.top; y < g.top+g.rows; y++ {
		n := len(text)
		text = s.AppendText(text, y)
		text = append(text[:n+len(bytes.TrimRightFunc(text[n:], unicode.IsSpace))], '\n')
	}
	return string(bytes.TrimRight(text, "\n"))
}

// StyledText is Text with a tag wherever the style changes:
//
//	«bold red»FAIL«/» main_test.go «white on blue» Retry «/»
//
// A tag gives the whole style up to the next tag, and «/» or the end of the
// line returns to plain. A « in the text is doubled. If the program painted
// most of the screen, a first line such as «plain: white on blue» says so, and
// tags leave those colours out.
func StyledText(s emulator.Screen, full bool) string {
	var g grid
	g.reset(s, full)
	plain := getPlainStyle(&g)
	var out []byte
	if plain != (emulator.Style{}) {
		out = append(out, "«plain: "+formatStyleTag(plain, emulator.Style{})+"»\n"...)
	}
	for y := g.top; y < g.top+g.rows; y++ {
		out = append(appendStyledRow(out, g.row(y), plain), '\n')
	}
	return string(bytes.TrimRight(out, "\n"))
}

// getPlainStyle returns the live screen's commonest background and, unless that
// is the default, the commonest colour of text on it.
func getPlainStyle(g *grid) emulator.Style {
	mostFrequent := func(count func(run []emulator.Cell) (emulator.Color, int)) (best emulator.Color) {
		counts := map[emulator.Color]int{}
		for y := range g.top + g.rows {
			cells := g.row(y)
			for x, end := 0, 0; x < len(cells); x = end {
				first := &cells[x]
				for end = x + 1; end < len(cells) && cells[end].Style == first.Style; {
					end++
				}
				c, n := count(cells[x:end])
				if counts[c] += n; counts[c] > counts[best] || c == 0 && counts[c] == counts[best] {
					best = c
				}
			}
		}
		return best
	}
	bg := mostFrequent(func(run []emulator.Cell) (emulator.Color, int) { return run[0].Bg, len(run) })
	if bg == 0 {
		return emulator.Style{}
	}
	fg := mostFrequent(func(run []emulator.Cell) (_ emulator.Color, written int) {
		for i := range run {
			if run[i].Bg == bg && run[i].Text != " " {
				written++
			}
		}
		return run[0].Fg, written
	})
	return emulator.Style{Fg: fg, Bg: bg}
}

func appendStyledRow(out []byte, cells []emulator.Cell, plain emulator.Style) []byte {
	out, _, _ = appendStyledCells(out, cells, plain)
	return out
}

// appendStyledCells leaves out trailing plain blanks. It returns how many cells it appended, and the last one's style.
func appendStyledCells(out []byte, cells []emulator.Cell, plain emulator.Style) (_ []byte, cellCount int, current emulator.Style) {
	current = plain
	for x := 0; x < len(cells); {
		// Blanks take a neighbour's style if they look the same in it, which saves tags.
		style, end := cells[x].Style, x+1
		if cells[x].Text == " " {
			for end < len(cells) && cells[end].Text == " " && areBlanksEquivalent(style, cells[end].Style) {
				end++
			}
			isPlain := areBlanksEquivalent(style, plain)
			switch {
			case isPlain && end == len(cells):
				return out, x, current
			case areBlanksEquivalent(style, current) && (!isPlain || cells[end].Equal(current)):
				style = current
			case isPlain:
				style = plain
			case end < len(cells) && areBlanksEquivalent(style, cells[end].Style):
				style = cells[end].Style
			}
		}
		if !style.Equal(current) {
			out, current = append(out, "«"+formatStyleTag(style, plain)+"»"...), style
		}
		for ; x < end; x++ {
			if text := cells[x].Text; len(text) == 1 {
				out = append(out, text[0])
			} else {
				out = append(out, strings.ReplaceAll(text, "«", "««")...)
			}
		}
	}
	return out, len(cells), current
}

// areBlanksEquivalent reports whether a space looks the same in both styles.
func areBlanksEquivalent(a, b emulator.Style) bool {
	const showsForeground = emulator.Inverse | emulator.Strike | emulator.Overline
	if a.Attrs&showsForeground != 0 || a.Underline != emulator.UnderlineNone {
		return a.Equal(b)
	}
	return a.Bg == b.Bg && b.Attrs&showsForeground == 0 && b.Underline == emulator.UnderlineNone && getLinkURI(&a) == getLinkURI(&b)
}

func formatStyleTag(s, plain emulator.Style) string {
	words := appendAttrNames(nil, s.Attrs)
	switch s.Underline {
	case emulator.UnderlineNone:
	case emulator.UnderlineSingle:
		words = append(words, "underline")
	default:
		words = append(words, s.Underline.String()+"-underline")
	}
	if s.Underline != emulator.UnderlineNone && s.UnderlineColor != 0 {
		words[len(words)-1] += "=" + Color(s.UnderlineColor).String()
	}
	if s.Fg != plain.Fg {
		words = append(words, Color(s.Fg).String())
	}
	if s.Bg != plain.Bg {
		words = append(words, "on", Color(s.Bg).String())
	}
	if s.Link != nil {
		words = append(words, "link="+strings.ReplaceAll(s.Link.URI, "»", "%C2%BB"))
	}
	if len(words) == 0 {
		return "/"
	}
	return strings.Join(words, " ")
}
