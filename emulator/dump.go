package emulator

import "fmt"

// Resumable is a Screen that exposes more of its terminal than State does.
type Resumable interface {
	// Behind returns the main screen while the alternate one shows, or else nil.
	Behind() Screen
	// AppendDrawingState appends what a program's next output depends on, such
	// as margins and the current style, and puts the cursor back.
	AppendDrawingState(dst []byte) []byte
}

// Dump returns escape sequences that reset a terminal of the same size, and then
// rebuild the screen, cursor, title and modes in it. If s is Resumable, the
// program's later output can follow. For the colours, see AppendPalette.
func Dump(s Screen) []byte {
	state := s.State()
	resumable, _ := s.(Resumable)
	dump := []byte("\x1bc")
	if state.Modes.AlternateScreen {
		if resumable != nil && resumable.Behind() != nil {
			dump = appendScreen(dump, resumable.Behind())
		}
		dump = append(dump, "\x1b[?1049h"...)
	}
	dump = appendScreen(dump, s)
	if state.Title != "" {
		dump = AppendTitle(dump, state.Title)
	}
	if state.Modes.Origin {
		dump = appendPosition(append(dump, "\x1b[?6h"...), state.Cursor.X, state.Cursor.Y)
	}
	if resumable != nil {
		dump = resumable.AppendDrawingState(dump)
	}
	return appendModes(dump, state)
}

// AppendTitle appends the sequence that sets the title. Control characters are replaced.
func AppendTitle(dst []byte, title string) []byte {
	return append(appendPrintable(append(dst, "\x1b]2;"...), title), '\a')
}

func appendScreen(dst []byte, s Screen) []byte {
	state := s.State()
	var cells []Cell
	for y := range state.Rows {
		cells = s.AppendCells(cells[:0], y)
		if y < state.Rows-1 && s.Row(y).Wrapped {
			dst = appendWrappedRow(appendPosition(dst, 0, y), cells)
		} else if drawn := TrimBlanks(cells); len(drawn) > 0 {
			dst = AppendRow(appendPosition(dst, 0, y), drawn, 0)
		}
	}
	return appendPosition(dst, state.Cursor.X, state.Cursor.Y)
}

// appendWrappedRow makes the row wrap by printing past its end, and then erases
// what it printed there.
func appendWrappedRow(dst []byte, cells []Cell) []byte {
	overflow := []Cell{Blank()}
	if last := len(cells) - 1; cells[last].Kind == Filler {
		overflow = []Cell{{Text: "\u3000", Kind: Wide, Style: cells[last].Style}, {Kind: WideTail}}
		cells = cells[:last]
	}
	// A NUL keeps the overflow out of the last cluster.
	dst = append(AppendRow(dst, cells, 0), 0)
	return append(AppendRow(dst, overflow, 0), "\x1b[2K"...)
}

func appendPosition(dst []byte, x, y int) []byte { return fmt.Appendf(dst, "\x1b[%d;%dH", y+1, x+1) }

func appendModes(dst []byte, state State) []byte {
	m := state.Modes
	for _, mode := range []struct {
		on       bool
		sequence string
	}{
		{m.AlternateScroll, "[?1007h"},
		{m.ApplicationCursorKeys, "[?1h"},
		{m.ApplicationKeypad, "="},
		{m.BracketedPaste, "[?2004h"},
		{m.FocusEvents, "[?1004h"},
		{m.Insert, "[4h"},
		{m.Newline, "[20h"},
		{m.ReverseVideo, "[?5h"},
		{!m.Wraparound, "[?7l"},
		{m.Mouse != MouseOff, fmt.Sprintf("[?%dh", mouseModeNumbers[m.Mouse])},
		{m.MouseEncoding != MouseX10, fmt.Sprintf("[?%dh", mouseEncodingNumbers[m.MouseEncoding])},
		{m.KittyFlags != 0, fmt.Sprintf("[>%du", m.KittyFlags)},
		{m.ModifyOtherKeys != 0, fmt.Sprintf("[>4;%dm", m.ModifyOtherKeys)},
		{!state.Cursor.Visible, "[?25l"},
		{state.Cursor.Blink, fmt.Sprintf("[%d q", 2*state.Cursor.Shape+1)},
		{state.Cursor.Shape != CursorBlock && !state.Cursor.Blink, fmt.Sprintf("[%d q", 2*state.Cursor.Shape+2)},
	} {
		if mode.on {
			dst = append(append(dst, '\x1b'), mode.sequence...)
		}
	}
	return dst
}

// AppendPalette appends what changes a terminal's colours from one palette to another.
func AppendPalette(dst []byte, from, to *Palette) []byte {
	set := func(name string, from, to RGB) {
		if from != to {
			dst = fmt.Appendf(dst, "\x1b]%s;rgb:%02x/%02x/%02x\a", name, to.R, to.G, to.B)
		}
	}
	for n := range to.Slots {
		set(fmt.Sprint("4;", n), from.Slots[n], to.Slots[n])
	}
	set("10", from.Foreground, to.Foreground)
	set("11", from.Background, to.Background)
	set("12", from.Cursor, to.Cursor)
	return dst
}
