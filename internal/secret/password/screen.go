package password

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
)

// findLongestMaskRun returns the longest run of mask characters in row, and the text before it.
func findLongestMaskRun(row string) (before, run string) {
	start := -1
	for i, c := range row {
		if !strings.ContainsRune(maskCharacters, c) {
			start = -1
			continue
		}
		if start < 0 {
			start = i
		}
		if end := i + utf8.RuneLen(c); end-start >= len(run) {
			before, run = row[:start], row[start:end]
		}
	}
	return before, run
}

// promptKind is the evidence that a screen is asking for a password.
type promptKind uint8

const (
	noPrompt        promptKind = iota // the cursor is in text, as an editor's is
	unlabeledPrompt                   // any other screen
	questionPrompt                    // the prompt ends in a colon or a question mark
	passwordPrompt                    // the prompt names a secret
)

// classifyPrompt reads the prompt at the cursor. If the cursor is hidden, any row may be the prompt.
func classifyPrompt(screen emulator.Screen) promptKind {
	cursor := screen.State().Cursor
	if !cursor.Visible {
		if hasMatchingRow(screen, mentionsSecret) {
			return passwordPrompt
		}
		return unlabeledPrompt
	}
	// An editor's cursor rests on the last character of a line, and a prompt's after it.
	ahead := getTextFrom(screen, cursor.X, cursor.Y)
	switch text := getPromptText(screen); {
	case strings.ContainsFunc(ahead, isAlphanumeric) || strings.IndexFunc(ahead, func(c rune) bool { return c != ' ' && c != '_' }) == 0:
		return noPrompt
	case mentionsSecret(text):
		return passwordPrompt
	case strings.TrimRight(text, ":?：") != text:
		return questionPrompt
	case cursor.X == 0:
		return noPrompt
	}
	return unlabeledPrompt
}

func hasMatchingRow(screen emulator.Screen, matches func(string) bool) bool {
	for y := range screen.State().Rows {
		if matches(getRowText(screen, y)) {
			return true
		}
	}
	return false
}

// getPromptText returns the cursor's line or, if that has no words, a question above it.
func getPromptText(screen emulator.Screen) string {
	cursor, line := screen.State().Cursor.Y, ""
	for y := cursor; y >= 0; y-- {
		if line = getRowText(screen, y) + line; y > 0 && screen.Row(y-1).Wrapped {
			continue
		}
		if end := strings.LastIndexFunc(line, isAlphanumeric); end >= 0 {
			if y == cursor || screen.Row(cursor-1).Wrapped || strings.ContainsAny(line[end:], ":?") {
				return line
			}
			return ""
		}
	}
	return ""
}

func mentionsSecret(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) })
	joined := strings.Join(words, " ") + " "
	return slices.Contains(words, "pin") || slices.ContainsFunc(
		[]string{"password", "passphrase", "pass phrase", "passcode", "token", "secret", "api key", "apikey"},
		func(suffix string) bool { return strings.Contains(joined, suffix+" ") })
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func getRowText(screen emulator.Screen, y int) string { return string(screen.AppendText(nil, y)) }

func getTextFrom(screen emulator.Screen, x, y int) string {
	var text strings.Builder
	cells := screen.AppendCells(nil, y)
	for _, cell := range cells[min(x, len(cells)):] {
		text.WriteString(cell.Text)
	}
	return text.String()
}

func getTextBefore(screen emulator.Screen, x, y int) string {
	return strings.TrimSuffix(getTextFrom(screen, 0, y), getTextFrom(screen, x, y))
}

// findScrolledRow returns the current index of a row of an earlier screen.
func findScrolledRow(before emulator.Screen, oldY int, screen emulator.Screen) (y int, ok bool) {
	now := screen.State()
	y = oldY - int(now.Scrolled-before.State().Scrolled)
	return y, -now.History <= y && y < now.Rows
}

// countChangedCells counts the cells that differ, for each row that has any.
func countChangedCells(before, screen emulator.Screen) (widths []int) {
	var old, now []emulator.Cell
	for y := range min(before.State().Rows, screen.State().Rows) {
		if before.Row(y) == screen.Row(y) {
			continue
		}
		old, now = before.AppendCells(old[:0], y), screen.AppendCells(now[:0], y)
		n := 0
		for x := range min(len(old), len(now)) {
			if old[x].Text != now[x].Text || !old[x].Equal(now[x].Style) {
				n++
			}
		}
		if n > 0 {
			widths = append(widths, n)
		}
	}
	return widths
}
