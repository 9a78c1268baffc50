package xterm

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"tuitest.example/tui-test/emulator"
)

const (
	// maxReplies bounds the answers that wait to be taken.
	maxReplies = 8 << 20
	maxTitle   = 4096 // bytes
	titleDepth = 10
)

// Window is the part of a terminal around its screen: colours, title, bell and
// clipboard. It also queues the terminal's replies.
type Window struct {
	// Palette is replaced, never changed, so snapshots can share it.
	Palette *emulator.Palette
	Bells   uint64

	profile         *emulator.Palette
	special         [specialColors]emulator.RGB
	title           string
	titles          []string
	progress        emulator.Progress
	clipboard       string
	clipboardWrites uint64
	replies         []byte
}

// NewWindow returns a window whose colours start as, and reset to, the profile's.
func NewWindow(profile emulator.Palette) Window {
	w := Window{profile: &profile}
	w.Reset()
	return w
}

// Reset applies a hard reset to the window.
func (w *Window) Reset() {
	w.Palette, w.title, w.titles, w.progress = w.profile, "", nil, emulator.Progress{}
	w.resetSpecial()
}

// Describe fills in the window's fields of a State.
func (w *Window) Describe(s *emulator.State) {
	s.Title, s.Bells, s.Clipboard, s.ClipboardWrites = w.title, w.Bells, w.clipboard, w.clipboardWrites
	s.Progress = w.progress
}

// Reply queues an answer, unless too many are waiting.
func (w *Window) Reply(format string, args ...any) {
	if len(w.replies) < maxReplies {
		w.replies = fmt.Appendf(w.replies, format, args...)
	}
}

// TakeReplies returns the queued answers, which are valid until the next Reply.
func (w *Window) TakeReplies() []byte {
	replies := w.replies
	if w.replies = replies[:0]; cap(replies) > maxRetainedBuffer {
		w.replies = nil
	}
	return replies
}

// Command handles an OSC string that ended with terminator, as any answer will.
func (w *Window) Command(payload []byte, terminator string) {
	number, rest, hasArgs := bytes.Cut(payload, []byte(";"))
	before := w.Palette
	switch string(number) {
	case "0", "2":
		if hasArgs {
			w.title = toPrintable(rest[:min(len(rest), maxTitle)])
		}
	case "4":
		w.handleTableCommand("4", 0, string(rest), terminator)
	case "5":
		w.handleTableCommand("5", firstSpecial, string(rest), terminator)
	case "9":
		if args, ok := bytes.CutPrefix(rest, []byte("4;")); ok {
			w.setProgress(string(args))
		}
	case "10", "11", "12":
		w.handleDynamicColorCommand(int(number[1]-'0'), string(rest), terminator)
	case "52":
		w.handleClipboardCommand(rest, terminator)
	case "104":
		w.resetTable(0, string(rest))
	case "105":
		w.resetTable(firstSpecial, string(rest))
	case "110", "111", "112":
		n := int(number[2] - '0')
		*getDynamicColor(w.editPalette(), n) = *getDynamicColor(w.profile, n)
	}
	if w.Palette != before && *w.Palette == *before {
		w.Palette = before // a query is no change
	}
}

// setProgress handles ConEmu's OSC 9 ; 4 ; state ; percent. An error or a pause
// with no percent keeps the previous one.
func (w *Window) setProgress(args string) {
	stateText, percentText, _ := strings.Cut(args, ";")
	number, err := strconv.ParseUint(cmp.Or(stateText, "0"), 10, 8)
	state := emulator.ProgressState(number)
	if err != nil || state > emulator.ProgressPaused {
		return
	}
	switch percent, err := strconv.Atoi(percentText); {
	case state == emulator.ProgressNone, state == emulator.ProgressIndeterminate:
		w.progress.Percent = 0
	case err == nil, state == emulator.ProgressNormal:
		w.progress.Percent = max(0, min(percent, 100))
	}
	w.progress.State = state
}

// toPrintable makes text valid UTF-8 with no control characters.
func toPrintable(text []byte) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return -1
		}
		return char
	}, string(text))
}

// handleClipboardCommand handles OSC 52. All selections are one, private to the
// terminal. As in xterm, data that is not base64 clears it.
func (w *Window) handleClipboardCommand(args []byte, terminator string) {
	selection, data, ok := bytes.Cut(args, []byte(";"))
	switch {
	case !ok:
	case string(data) != "?":
		text, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(data, "="))
		if err != nil {
			text = nil
		}
		w.clipboard = string(text)
		w.clipboardWrites++
	case len(w.replies) < maxReplies:
		if len(selection) == 0 || len(bytes.Trim(selection, "cpqs01234567")) > 0 {
			selection = []byte("s0")
		}
		w.Reply("\x1b]52;%s;%s%s", selection, base64.StdEncoding.EncodeToString([]byte(w.clipboard)), terminator)
	}
}

// Operate handles XTWINOPS for a screen of the given size. Nothing moves or resizes the window,
// and titles are reported as empty, so that output can never be turned into input.
func (w *Window) Operate(operation, which, cols, rows int) {
	const iconOnly = 1
	switch operation {
	case 11:
		w.Reply("\x1b[1t")
	case 13:
		w.Reply("\x1b[3;0;0t")
	case 14, 15:
		w.Reply("\x1b[%d;%d;%dt", operation-10, rows*emulator.CellHeight, cols*emulator.CellWidth)
	case 16:
		w.Reply("\x1b[6;%d;%dt", emulator.CellHeight, emulator.CellWidth)
	case 18, 19:
		w.Reply("\x1b[%d;%d;%dt", operation-10, rows, cols)
	case 20:
		w.Reply("\x1b]L\x1b\\")
	case 21:
		w.Reply("\x1b]l\x1b\\")
	case 22:
		if which != iconOnly {
			w.titles = pushBounded(w.titles, w.title, titleDepth)
		}
	case 23:
		if last := len(w.titles) - 1; which != iconOnly && last >= 0 {
			w.title, w.titles = w.titles[last], w.titles[:last]
		}
	}
}
