package password

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/format/keys"
)

// applyEdit applies a character, or a key that erases, to line.
func applyEdit(line []byte, c rune) []byte {
	switch {
	case c == ansi.NAK:
		return nil
	case keys.IsErase(c):
		_, size := utf8.DecodeLastRune(line)
		return line[:len(line)-size]
	case len(line) >= maxEntryBytes:
		return line
	}
	return utf8.AppendRune(line, c)
}

// HasTerminator reports whether p has a key that would end an entry.
func HasTerminator(p []byte) bool {
	for _, isText := range keys.Decode(p) {
		if !isText {
			return true
		}
	}
	return false
}

// startsWithText reports whether the first key of some input goes into a text field.
func startsWithText(p []byte) bool {
	for _, isText := range keys.Decode(p) {
		return isText
	}
	return false
}
