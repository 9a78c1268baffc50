// Package repaint records a terminal that has secrets. In place of the
// program's output it produces output that draws masked screens, so that no
// byte of a secret is stored, however the program drew it.
package repaint

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/secret/redact"
)

// resetDrawingState cancels an unfinished sequence, then undoes whatever raw
// output may have set that would change how a frame is drawn. Unlike a reset, it keeps the history.
const resetDrawingState = "\x18\x1b[?2026l\x1b[?69l\x1b[r\x1b[?6l\x1b[4l\x1b[?7h\x1b(B\x0f\x1b[0m\x1b]8;;\x1b\\"

// eraseScreen spares the top row an erase of the display, which would unlink it from a wrapped row in the history.
const eraseScreen = "\x1b[H\x1b[2K\x1b[2H\x1b[J"

// Painter produces the frames for one player. It is not safe for concurrent use.
type Painter struct {
	maxScrolledRows int
	state           emulator.State // the player's
	palette         emulator.Palette
	isStarted       bool
	rows            [][]byte // the output that drew each of the player's rows; nil before a full repaint

	cells   []emulator.Cell
	encoded []byte
}

// NewPainter continues the output of a player that has state and palette.
// maxScrolledRows bounds the rows of history that one frame replays.
func NewPainter(state emulator.State, palette *emulator.Palette, maxScrolledRows int) *Painter {
	return &Painter{maxScrolledRows: maxScrolledRows, state: state, palette: *palette}
}

// AppendKeyframe appends output that resets a player with the given palette and
// draws the masked live screen. Any Painter's next frame can follow it.
func AppendKeyframe(dst []byte, screen emulator.Screen, palette *emulator.Palette, redactor *redact.Redactor) []byte {
	current := screen.State()
	p := NewPainter(emulator.State{Bells: current.Bells, ClipboardWrites: current.ClipboardWrites, Cursor: emulator.Cursor{Visible: true}}, palette, 0)
	p.isStarted = true
	dst, _ = p.AppendFrame(append(dst, ansi.ResetInitialState...), screen, redactor)
	return dst
}

// AppendFrame appends output that takes the player to the masked screen, through
// the rows that have scrolled off it since the last frame. It appends nothing
// if nothing changed. The Redactor is the one that redact.Redactor.Frame returns.
func (p *Painter) AppendFrame(dst []byte, screen emulator.Screen, redactor *redact.Redactor) ([]byte, *redact.Redactor) {
	state, start := screen.State(), len(dst)
	if !p.isStarted {
		dst, p.isStarted = append(dst, resetDrawingState...), true
	}
	if state.Modes.AlternateScreen != p.state.Modes.AlternateScreen {
		dst, p.rows = appendMode(dst, 1049, state.Modes.AlternateScreen), nil
	}
	var scrolledRows int64
	if !state.Modes.AlternateScreen {
		scrolledRows, p.state.Scrolled = max(state.Scrolled-p.state.Scrolled, 0), state.Scrolled
	}
	historyRows := int(min(scrolledRows, int64(state.History), int64(p.maxScrolledRows)))
	if len(p.rows) != state.Rows || state.Cols != p.state.Cols {
		dst, p.rows = append(dst, eraseScreen...), make([][]byte, state.Rows)
	}

	screen, redactor = redactor.Frame(screen, historyRows)
	state = screen.State()
	dst = p.appendRows(dst, screen, scrolledRows-int64(historyRows))
	if cursor := state.Cursor; len(dst) > start || cursor.X != p.state.Cursor.X || cursor.Y != p.state.Cursor.Y {
		dst = append(dst, ansi.CursorPosition(cursor.X+1, cursor.Y+1)...)
	}
	dst = emulator.AppendPalette(appendStateChanges(dst, p.state, state), &p.palette, screen.Palette())
	state.Scrolled = p.state.Scrolled // the main screen's rows are replayed when it is shown again
	p.state, p.palette = state, *screen.Palette()
	return dst, redactor
}

// NoteResize is called when the player is resized, which reflows its rows and its history.
func (p *Painter) NoteResize(state emulator.State) { p.rows, p.state.Scrolled = nil, state.Scrolled }

// appendRows draws the screen's history and live rows from the player's top row
// down, and scrolls the player at its bottom row. A notice of skippedRows replaces the oldest.
func (p *Painter) appendRows(dst []byte, screen emulator.Screen, skippedRows int64) []byte {
	state := screen.State()
	cursorIndex, continuesWrap := -2, false
	for index := range state.History + state.Rows {
		y := index - state.History
		isWrapped := y < state.Rows-1 && screen.Row(y).Wrapped
		switch p.cells = screen.AppendCells(p.cells[:0], y); {
		case index == 0 && y < 0 && skippedRows > 0:
			p.encoded = fmt.Appendf(p.encoded[:0], "[%d rows omitted]", skippedRows+1)
			p.encoded, isWrapped = p.encoded[:min(len(p.encoded), state.Cols)], false
		case isWrapped:
			p.encoded = append(emulator.AppendRow(p.encoded[:0], p.cells, 0), 0) // a NUL ends the last cluster
		default:
			p.encoded = emulator.AppendRow(p.encoded[:0], emulator.TrimBlanks(p.cells), 0)
		}
		painted := &p.rows[index%state.Rows] // a ring while the player scrolls
		switch {
		case continuesWrap:
			dst = append(dst, " \r"+ansi.EraseEntireLine...) // printing past the edge marks the previous row as wrapped
		case index < state.Rows && bytes.Equal(*painted, p.encoded):
			continue
		case cursorIndex == index-1:
			dst = append(dst, "\r\n"...)
		case index >= state.Rows:
			dst = append(dst, ansi.CursorPosition(1, state.Rows)+"\r\n"...)
		default:
			dst = append(dst, ansi.CursorPosition(1, index+1)...)
		}
		if index < state.Rows && len(*painted) > 0 && !continuesWrap {
			dst = append(dst, ansi.EraseEntireLine...)
		}
		dst, *painted = append(dst, p.encoded...), append((*painted)[:0], p.encoded...)
		cursorIndex, continuesWrap = index, isWrapped
	}
	top := state.History % state.Rows
	p.rows = slices.Concat(p.rows[top:], p.rows[:top])
	return dst
}

// appendStateChanges leaves out the modes that change how output is drawn, since frames depend on their defaults.
func appendStateChanges(dst []byte, from, to emulator.State) []byte {
	for _, mode := range [...]struct {
		number   int
		from, to bool
	}{
		{1, from.Modes.ApplicationCursorKeys, to.Modes.ApplicationCursorKeys},
		{5, from.Modes.ReverseVideo, to.Modes.ReverseVideo},
		{25, from.Cursor.Visible, to.Cursor.Visible},
		{66, from.Modes.ApplicationKeypad, to.Modes.ApplicationKeypad},
		{1004, from.Modes.FocusEvents, to.Modes.FocusEvents},
		{1007, from.Modes.AlternateScroll, to.Modes.AlternateScroll},
		{2004, from.Modes.BracketedPaste, to.Modes.BracketedPaste},
	} {
		if mode.from != mode.to {
			dst = appendMode(dst, mode.number, mode.to)
		}
	}
	for _, numbers := range [...][2]int{{from.Modes.Mouse.Number(), to.Modes.Mouse.Number()}, {from.Modes.MouseEncoding.Number(), to.Modes.MouseEncoding.Number()}} {
		if numbers[0] != numbers[1] {
			dst = appendMode(appendMode(dst, numbers[0], false), numbers[1], true)
		}
	}
	if from.Modes.KittyFlags != to.Modes.KittyFlags {
		dst = append(dst, ansi.KittyKeyboard(int(to.Modes.KittyFlags), 1)...)
	}
	if from.Cursor.Shape != to.Cursor.Shape || from.Cursor.Blink != to.Cursor.Blink {
		style := 2*int(to.Cursor.Shape) + 2
		if to.Cursor.Blink {
			style--
		}
		dst = append(dst, ansi.SetCursorStyle(style)...)
	}
	if from.Title != to.Title {
		dst = emulator.AppendTitle(dst, to.Title)
	}
	if from.ClipboardWrites != to.ClipboardWrites {
		dst = append(dst, ansi.SetSystemClipboard(to.Clipboard)...)
	}
	if from.Bells < to.Bells {
		dst = append(dst, ansi.BEL)
	}
	return dst
}

// appendMode sets or resets a private mode. Number 0 is no mode.
func appendMode(dst []byte, number int, isSet bool) []byte {
	switch {
	case number == 0:
		return dst
	case isSet:
		return fmt.Appendf(dst, "\x1b[?%dh", number)
	}
	return fmt.Appendf(dst, "\x1b[?%dl", number)
}
