package keys

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/uax29/v3/graphemes"

	"tuitest.example/tui-test/emulator"
)

// TextKeys splits typed text into the pieces that a keyboard would send one at
// a time: grapheme clusters, with escape sequences and CR LF kept whole.
func TextKeys(text string) []string {
	var pieces []string
	for text != "" {
		var n int
		if text[0] == escape {
			n = getSequenceLength(text)
		} else {
			n = len(graphemes.FromString(text).First())
		}
		pieces, text = append(pieces, text[:n]), text[n:]
	}
	return pieces
}

// getSequenceLength measures the escape sequence that s begins with. Input has a
// grammar of its own: SS3 and Alt take a character, and an X10 mouse report three.
func getSequenceLength(s string) int {
	if len(s) == 1 {
		return 1
	}
	switch s[1] {
	case '[':
		if strings.HasPrefix(s, csi+"M") {
			return min(len(csi+"Mbxy"), len(s))
		}
		rest := strings.TrimLeftFunc(s[2:], func(c rune) bool { return ' ' <= c && c < '@' })
		if rest != "" && '@' <= rest[0] && rest[0] <= '~' {
			rest = rest[1:]
		}
		return len(s) - len(rest)
	case 'O':
		if len(s) > 2 && '@' <= s[2] && s[2] <= '~' {
			return 3
		}
	case ']', 'P', '_':
		if end := 2 + strings.IndexAny(s[2:], "\a\x1b"); end >= 2 && s[end] == '\a' {
			return end + 1
		} else if end >= 2 && strings.HasPrefix(s[end:], esc+`\`) {
			return end + 2
		}
	case escape:
		if strings.HasPrefix(s[1:], csi) || strings.HasPrefix(s[1:], ss3) {
			return 1 + getSequenceLength(s[1:])
		}
		return 1
	}
	return 1 + len(graphemes.FromString(s[1:]).First())
}

// Paste returns what a terminal sends for pasted text: newlines become CR, and
// if the program asked for brackets, the text is put in them and cannot end them.
func Paste(text string, m emulator.Modes) []byte {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\r"), "\n", "\r")
	if !m.BracketedPaste {
		return []byte(text)
	}
	out := slices.Grow([]byte(ansi.BracketedPasteStart), len(text)+len(ansi.BracketedPasteEnd))
	// Trimming after each byte also removes a marker that forms when a nested one is removed.
	for piece := range strings.SplitAfterSeq(text, "~") {
		out = bytes.TrimSuffix(append(out, piece...), []byte(ansi.BracketedPasteEnd))
	}
	return append(out, ansi.BracketedPasteEnd...)
}

// GetTerminator returns the shortest suffix for p[:sent] that completes its last character and closes an open paste.
func GetTerminator(p []byte, sent int) []byte {
	if sent == 0 || sent == len(p) {
		return nil
	}
	const opener, closer = ansi.BracketedPasteStart, ansi.BracketedPasteEnd
	to, closing := sent, ""
	if begin := bytes.LastIndex(p[:min(sent+len(opener)-1, len(p))], []byte(opener)); begin >= 0 {
		if length := bytes.Index(p[begin:], []byte(closer)); length >= 0 && sent >= begin+length {
			to = max(to, begin+length+len(closer))
		} else if length >= 0 {
			to, closing = max(to, begin+len(opener)), closer
		}
	}
	for to < min(len(p), sent+utf8.UTFMax) && !utf8.RuneStart(p[to]) {
		to++
	}
	return append(bytes.Clone(p[sent:to]), closing...)
}

// Focus returns the report that the window gained or lost focus, or nil if
// the program did not ask for them.
func Focus(in bool, m emulator.Modes) []byte {
	switch {
	case !m.FocusEvents:
		return nil
	case in:
		return []byte(csi + "I")
	}
	return []byte(csi + "O")
}
