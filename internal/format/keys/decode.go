package keys

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// modifyOtherKeysPrefix starts a key under xterm's modifyOtherKeys, and "modifiers;code~" follows.
const modifyOtherKeysPrefix = "\x1b[27;"

// IsErase reports whether a key is Backspace or Ctrl+U.
func IsErase(c rune) bool { return c == ansi.DEL || c == ansi.BS || c == ansi.NAK }

// Decode yields the characters of encoded input, and whether each is text. A key with no character yields Escape.
func Decode(p []byte) iter.Seq2[rune, bool] {
	return func(yield func(rune, bool) bool) {
		for pasting := false; len(p) > 0; {
			c, n := utf8.DecodeRune(p)
			if c == ansi.ESC {
				_, _, n, _ = ansi.DecodeSequence(p, ansi.NormalState, nil)
				if bytes.HasPrefix(p, []byte("\x1bO")) {
					n = min(3, len(p))
				}
				switch sequence := string(p[:n]); {
				case sequence == ansi.BracketedPasteStart, sequence == ansi.BracketedPasteEnd:
					c, pasting = 0, sequence == ansi.BracketedPasteStart
				case n > 3 && p[1] == '[' && p[n-1] == 'u':
					c = decodeKittyKey(sequence[2 : n-1])
				case strings.HasPrefix(sequence, modifyOtherKeysPrefix) && p[n-1] == '~':
					held, code, _ := strings.Cut(sequence[len(modifyOtherKeysPrefix):n-1], ";")
					c = decodeKittyKey(code + ";" + held)
				}
			}
			if p = p[n:]; c != 0 && !yield(c, pasting || IsErase(c) || !unicode.IsControl(c)) {
				return
			}
		}
	}
}

// decodeKittyKey reads "code:shifted;modifiers:event;text". It gives 0 for a release,
// and for a modifier by itself.
func decodeKittyKey(params string) rune {
	const shift, control, locks, release = 1, 4, 64 | 128, 3
	const firstModifier, lastModifier = 57441, 57454
	var numbers [3][2]rune
	for i, field := range strings.SplitN(params, ";", len(numbers)) {
		_, _ = fmt.Sscanf(field, "%d:%d", &numbers[i][0], &numbers[i][1]) // any may be left out
	}
	code, held := numbers[0][0], max(numbers[1][0]-1, 0)&^locks
	switch {
	case numbers[1][1] == release, firstModifier <= code && code <= lastModifier:
		return 0
	case held == control && (code == 'u' || code == 'c'):
		return code - 'a' + 1
	case held > shift, unicode.Is(unicode.Co, code):
		return ansi.ESC
	case held == shift:
		return cmp.Or(numbers[2][0], numbers[0][1], unicode.ToUpper(code))
	}
	return cmp.Or(numbers[2][0], code)
}

// StartsWithInterrupt reports whether p starts with a byte that the kernel turns into a signal: Ctrl+C, Ctrl+Z or Ctrl+\.
func StartsWithInterrupt(p []byte) bool {
	return len(p) > 0 && strings.IndexByte("\x03\x1a\x1c", p[0]) >= 0
}

// EndsLine reports whether the last key of p is Enter or Ctrl+C, in any encoding.
func EndsLine(p []byte) (ends bool) {
	const maxKeyBytes = 64
	for c := range Decode(p[max(len(p)-maxKeyBytes, 0):]) {
		ends = c == '\r' || c == '\n' || c == ansi.ETX
	}
	return ends && !bytes.HasSuffix(p, []byte(ansi.BracketedPasteEnd))
}

// GetInterruptSignal returns INT or QUIT if p starts with Ctrl+C or Ctrl+\ in any encoding, and otherwise "".
func GetInterruptSignal(p []byte) string {
	for c := range Decode(p) {
		return map[rune]string{ansi.ETX: "INT", ansi.FS: "QUIT"}[c]
	}
	return ""
}
