package xterm

import (
	"encoding/hex"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
)

// Identify handles DA1, DA2, DA3 and XTVERSION, given the sequence's prefix,
// final byte and parameter.
func (w *Window) Identify(prefix, final byte, param int) {
	switch {
	case param != 0:
	case final == 'q':
		w.Reply("\x1bP>|tui-test\x1b\\")
	case prefix == '>':
		w.Reply("\x1b[>41;379;0c")
	case prefix == '=':
		w.Reply("\x1bP!|00000000\x1b\\")
	default:
		w.Reply("\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c") // what xterm says as a VT420
	}
}

// ReportStatus handles DSR for a cursor at x and y, with xterm's answers for absent hardware.
func (w *Window) ReportStatus(private bool, which, id, x, y int) {
	switch {
	case !private && which == 5:
		w.Reply("\x1b[0n")
	case !private && which == 6:
		w.Reply("\x1b[%d;%dR", y+1, x+1)
	case !private:
	case which == 6:
		w.Reply("\x1b[?%d;%d;1R", y+1, x+1)
	case which == 15: // no printer
		w.Reply("\x1b[?13n")
	case which == 25: // user-defined keys are unlocked
		w.Reply("\x1b[?20n")
	case which == 26: // a North American keyboard
		w.Reply("\x1b[?27;1;0;0n")
	case which == 53, which == 55: // no locator
		w.Reply("\x1b[?53n")
	case which == 56: // of unknown type
		w.Reply("\x1b[?57;0n")
	case which == 62: // no room for macros
		w.Reply("\x1b[0000*{")
	case which == 63: // and their checksum
		w.Reply("\x1bP%d!~0000\x1b\\", id)
	case which == 75: // no communication errors
		w.Reply("\x1b[?70n")
	case which == 85: // a single session
		w.Reply("\x1b[?83n")
	case which == 996:
		w.ReportColorScheme()
	}
}

// ReportSize is the notification of mode 2048.
func (w *Window) ReportSize(cols, rows int) {
	w.Reply("\x1b[48;%d;%d;%d;%dt", rows, cols, rows*emulator.CellHeight, cols*emulator.CellWidth)
}

// ReportMode answers DECRQM. A known mode is one that can be switched.
func (w *Window) ReportMode(n int, private, on, known bool) {
	const unknown, set, reset, alwaysSet, alwaysReset = 0, 1, 2, 3, 4
	answer, prefix := unknown, ""
	switch {
	case on:
		answer = set
	case known:
		answer = reset
	case private && (n == 2 || n == 2027): // ANSI rather than VT52; grapheme clusters
		answer = alwaysSet
	case private && slices.Contains([]int{8, 60, 61, 64, 68, 73, 81}, n),
		!private && slices.Contains([]int{1, 3, 5, 7, 10, 11, 13, 14, 15, 16, 17, 18, 19}, n):
		answer = alwaysReset
	}
	if private {
		prefix = "?"
	}
	w.Reply("\x1b[%s%d;%d$y", prefix, n, answer)
}

// ReportCapabilities handles XTGETTCAP, whose argument is a list of terminfo
// names in hexadecimal. Each name gets its own answer, as programs now expect.
func (w *Window) ReportCapabilities(list string) {
	for encoded := range strings.SplitSeq(list, ";") {
		name, err := hex.DecodeString(encoded)
		switch value, known := getCapability(string(name)); {
		case err != nil:
			w.Reply("\x1bP0+r\x1b\\")
		case !known:
			w.Reply("\x1bP0+r%s\x1b\\", encoded)
		case value == "":
			w.Reply("\x1bP1+r%s\x1b\\", encoded)
		default:
			w.Reply("\x1bP1+r%s=%X\x1b\\", encoded, value)
		}
	}
}

// getCapability covers the capabilities that programs query because their terminfo may lack them.
func getCapability(name string) (value string, known bool) {
	switch name {
	case "TN", "name":
		return "xterm-256color", true
	case "Co", "colors":
		return "256", true
	case "RGB":
		return "8", true
	case "Tc":
		return "", true
	case "Ms":
		return "\x1b]52;%p1%s;%p2%s\a", true
	case "indn":
		return "\x1b[%p1%dS", true
	}
	return "", false
}

// CursorShape returns the shape that DECSCUSR's parameter selects.
func CursorShape(style int) emulator.CursorShape { return emulator.CursorShape(max(style-1, 0) / 2) }
