package locator

import (
	"fmt"
	"image"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// LinePatterns is one pattern for each non-blank line of a screen, in order.
// A line with only white space, box-drawing and block characters is blank.
type LinePatterns struct {
	sources  []string
	patterns []*textmatch.Pattern
}

// CompileLinePatterns compiles literals or, with regex, regular expressions. With word, a match may not split a word.
func CompileLinePatterns(sources []string, regex, word bool) (*LinePatterns, error) {
	lp := &LinePatterns{sources: sources}
	for index, source := range sources {
		pattern, err := compileText(&protocol.Locator{Text: &source, Regex: regex, Word: word})
		if err != nil {
			return nil, fmt.Errorf("pattern %d: %w", index, err)
		}
		lp.patterns = append(lp.patterns, pattern)
	}
	return lp, nil
}

// LineMismatch describes lines that do not match their patterns.
type LineMismatch struct {
	Summary string // the first difference
	Table   string // each pattern beside its line
	Lines   []string
}

// Compare returns nil if each non-blank line contains its pattern.
func (lp *LinePatterns) Compare(s emulator.Screen) *LineMismatch {
	var difference string
	var texts []string
	var g grid
	g.reset(s, false)
	lines := g.findNonBlankLines()
	if len(lines) != len(lp.patterns) {
		difference = fmt.Sprintf("expected %d non-blank lines, found %d", len(lp.patterns), len(lines))
	}
	width := len("expected")
	for _, source := range lp.sources {
		width = max(width, len([]rune(source))+len("''"))
	}
	rows := []string{fmt.Sprintf("  %-*s  actual", width, "expected")}
	for index := range max(len(lines), len(lp.patterns)) {
		mark, expected, actual := "✗", "(none)", "(none)"
		if index < len(lp.patterns) {
			expected = "'" + lp.sources[index] + "'"
		}
		if index < len(lines) {
			texts = append(texts, g.readText(lines[index]))
			actual = "│" + texts[index]
		}
		if index < min(len(lines), len(lp.patterns)) {
			if p := lp.patterns[index]; len(g.appendText(nil, p, lines[index], p.EndsInBlank)) > 0 {
				mark = " "
			} else if difference == "" {
				difference = fmt.Sprintf("non-blank line %d does not contain %s", index, expected)
			}
		}
		rows = append(rows, fmt.Sprintf("%s %-*s  %s", mark, width, expected, actual))
	}
	if difference == "" {
		return nil
	}
	return &LineMismatch{difference, strings.Join(rows, "\n"), texts}
}

// findNonBlankLines joins soft-wrapped rows.
func (g *grid) findNonBlankLines() (lines []area) {
	firstRow, hasText := 0, false
	for y := range g.rows {
		hasText = hasText || g.hasText(image.Rect(0, y, g.cols, y+1), nil)
		if g.screen.Row(y).Wrapped && y < g.rows-1 {
			continue
		}
		if hasText {
			lines = append(lines, g.toArea(image.Rect(0, firstRow, g.cols, y+1), nil))
		}
		firstRow, hasText = y+1, false
	}
	return lines
}
