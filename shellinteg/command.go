package shellinteg

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/sys/utf8x"
)

// An inputMethod is how a prompt accepts a command without interpreting it as
// keys. Each prompt's mark names its method.
type inputMethod string

const (
	readlineInput inputMethod = "readline" // bash 5.1 and later: a paste, then Ctrl+X Enter
	quotedInput   inputMethod = "quote"    // older bash: Ctrl+V before each character
	zleInput      inputMethod = "zle"      // zsh: Ctrl+X and a paste, then Ctrl+X Enter
	fishInput     inputMethod = "fish"     // a paste, then Ctrl+O Enter
	plainInput    inputMethod = "plain"    // bash or zsh with no line editor
	posixInput    inputMethod = "sh"       // no hooks, and at most a minimal line editor
)

// maxLineLength keeps a line below the smallest limit among terminal drivers
// (1024 bytes on macOS) and busybox's line editor (512 in some builds).
const maxLineLength = 400

// EncodeCommand returns the input that makes the shell at the current prompt run
// text exactly, whatever its key bindings. freeColumns is the width to the right
// of the cursor. It returns nil if the prompt named no input method.
func (t *Tracker) EncodeCommand(text string, freeColumns int) []byte {
	method := t.inputMethod
	if method == "" {
		return nil
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if t.state.Inner {
		t.submittedLines = append(t.submittedLines, text)
	}
	// At a continuation prompt the text may be inside a quotation, where eval means nothing.
	splitsCharacters := method == quotedInput && t.state.InPane && !utf8x.IsASCII(text) // which tmux would discard
	if t.state.Phase == AtPrompt && (splitsCharacters || !method.acceptsLiterally(text, freeColumns)) {
		t.encodedCommand, t.cue = new(text), cue{}
		text = method.wrapInEval(text)
	}
	text = strings.ReplaceAll(text, "\n", "\r")
	paste := ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	switch method {
	case readlineInput:
		return []byte(paste + "\x18\r")
	case zleInput:
		return []byte("\x18" + paste + "\x18\r")
	case fishInput:
		return []byte(paste + "\x0f\r")
	case quotedInput:
		var input []byte
		for _, b := range []byte(text) {
			if b != '\r' {
				input = append(input, '\x16')
			}
			input = append(input, b)
		}
		return append(input, "\x18\r"...)
	default:
		return []byte(text + "\r")
	}
}

// acceptsLiterally reports whether text reaches the shell unchanged as one command.
func (m inputMethod) acceptsLiterally(text string, freeColumns int) bool {
	// ssh treats "~" at the start of a line as its escape character, but passes "~/" on.
	if !utf8.ValidString(text) || strings.Count("\n"+text, "\n~") > strings.Count("\n"+text, "\n~/") {
		return false
	}
	switch m {
	case readlineInput, zleInput, fishInput:
		return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
	case posixInput:
		// The output starts at the first newline, which busybox also prints where a line wraps.
		// Its editor replaces non-ASCII characters unless the locale is UTF-8.
		if len(text) >= freeColumns || !utf8x.IsASCII(text) {
			return false
		}
	}
	return len(text) <= maxLineLength && !strings.ContainsFunc(text, unicode.IsControl)
}

// wrapInEval returns a command of printable ASCII that evaluates text.
func (m inputMethod) wrapInEval(text string) string {
	var encoded strings.Builder
	lineStart := 0
	for _, b := range []byte(text) {
		if encoded.Len()-lineStart > maxLineLength && (m == posixInput || m == plainInput) {
			encoded.WriteString("'\\\n'")
			lineStart = encoded.Len()
		}
		switch {
		case b == '\n':
			encoded.WriteString(`\n`)
		case b == '\t':
			encoded.WriteString(`\t`)
		case b < ' ' || b > '~' || b == '\'' || b == '\\':
			fmt.Fprintf(&encoded, `\0%03o`, b)
		default:
			encoded.WriteByte(b)
		}
	}
	startMark := ""
	if m == posixInput {
		startMark = "__tt_start; "
	}
	return fmt.Sprintf(`eval "$(%sprintf %%b '%s')"`, startMark, encoded.String())
}

// HasPOSIXPrompt reports whether the last prompt is that of a POSIX shell, which has no hooks.
func (t *Tracker) HasPOSIXPrompt() bool { return t.inputMethod == posixInput }
