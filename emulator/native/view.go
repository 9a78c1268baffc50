package native

import (
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/xterm"
)

// view is an immutable snapshot of a screen. It shares its lines with the terminal.
type view struct {
	state   emulator.State
	palette *emulator.Palette
	lines   []*line
	history history // empty in a snapshot
}

func (v *view) State() emulator.State { return v.state }

func (v *view) Palette() *emulator.Palette { return v.palette }

func (v *view) Row(y int) emulator.Row { return v.lines[y].describe() }

func (v *view) AppendText(dst []byte, y int) []byte { return v.lines[y].appendText(dst, v.state.Cols) }

func (v *view) AppendCells(dst []emulator.Cell, y int) []emulator.Cell {
	return v.lines[y].appendCells(dst, v.state.Cols)
}

// Snapshot implements emulator.Emulator. It copies only the rows that have
// changed since they were last read.
func (t *Terminal) Snapshot() emulator.Screen {
	v := &view{state: t.State(), palette: t.Palette()}
	v.state.History = 0
	if t.frame != nil {
		v.lines = t.frame.lines
	} else {
		v.lines = t.packRows()
	}
	for _, l := range v.lines {
		if !l.shared { // or else another goroutine may be reading it
			l.shared = true
		}
	}
	return v
}

func (t *Terminal) packRows() []*line {
	lines := make([]*line, len(t.visible))
	for y, r := range t.visible {
		lines[y] = t.pack(r)
	}
	return lines
}

// State implements emulator.Screen.
func (t *Terminal) State() emulator.State {
	s := emulator.State{Cols: t.cols, Rows: t.rows, Feeds: t.feeds, Modes: t.inputModes(), Frames: t.frames}
	t.window.Describe(&s)
	s.Cursor = emulator.Cursor{X: t.x, Y: t.y, Visible: t.modes&modeCursorVisible != 0, Shape: xterm.CursorShape(t.cursorStyle), Blink: t.cursorStyle%2 == 1}
	history := &t.history
	if t.frame != nil {
		s.FrameOpen, history = true, &t.frame.history
		s.Cursor, s.Modes.AlternateScreen = t.frame.state.Cursor, t.frame.state.Modes.AlternateScreen
	}
	if s.Scrolled = history.scrolled; !s.Modes.AlternateScreen {
		s.History = history.len()
	}
	return s
}

// Palette implements emulator.Screen.
func (t *Terminal) Palette() *emulator.Palette { return t.window.Palette }

// line returns row y as readers should see it. A line of history is put in spare.
func (t *Terminal) line(y int, spare *line) *line {
	switch {
	case t.frame == nil:
		return t.lineOf(t.grid, y, spare)
	case y < 0:
		return t.frame.history.line(y, spare)
	}
	return t.frame.lines[y]
}

func (t *Terminal) lineOf(g *grid, y int, spare *line) *line {
	if y < 0 {
		return t.history.line(y, spare)
	}
	return t.pack(g.visible[y])
}

// Row implements emulator.Screen.
func (t *Terminal) Row(y int) emulator.Row {
	if y >= 0 && t.frame == nil {
		return t.visible[y].header().describe()
	}
	return t.line(y, new(line)).describe()
}

// AppendText implements emulator.Screen.
func (t *Terminal) AppendText(dst []byte, y int) []byte {
	return t.line(y, new(line)).appendText(dst, t.cols)
}

// AppendTabbedText is AppendText with the row's text as the program wrote it: a
// tab's blanks are one '\t', and spaces printed at the end are kept.
func (t *Terminal) AppendTabbedText(dst []byte, y int) []byte {
	return t.line(y, new(line)).appendTabbedText(dst, t.cols)
}

// AppendCells implements emulator.Screen.
func (t *Terminal) AppendCells(dst []emulator.Cell, y int) []emulator.Cell {
	return t.line(y, new(line)).appendCells(dst, t.cols)
}

// MainScreen is the main screen and its history as they are now, even behind
// the alternate screen or an open frame. It is an emulator.Screen.
type MainScreen struct{ t *Terminal }

// Main returns a live view of the main screen.
func (t *Terminal) Main() MainScreen { return MainScreen{t} }

// State is the terminal's, with the main screen's history and cursor position.
// Behind the alternate screen, that is the position saved on leaving.
func (m MainScreen) State() emulator.State {
	s, at := m.t.State(), m.t.mainCursor()
	s.History, s.Scrolled, s.Cursor.X, s.Cursor.Y = m.t.history.len(), m.t.history.scrolled, at.x, at.y
	return s
}

func (t *Terminal) mainCursor() *cursor {
	if t.grid == &t.main {
		return &t.cursor
	}
	return &t.main.saved
}

func (m MainScreen) line(y int, spare *line) *line { return m.t.lineOf(&m.t.main, y, spare) }

// Palette implements emulator.Screen.
func (m MainScreen) Palette() *emulator.Palette { return m.t.Palette() }

// Row implements emulator.Screen.
func (m MainScreen) Row(y int) emulator.Row { return m.line(y, new(line)).describe() }

// AppendText implements emulator.Screen.
func (m MainScreen) AppendText(dst []byte, y int) []byte {
	return m.line(y, new(line)).appendText(dst, m.t.cols)
}

// AppendTabbedText is Terminal.AppendTabbedText for the main screen.
func (m MainScreen) AppendTabbedText(dst []byte, y int) []byte {
	return m.line(y, new(line)).appendTabbedText(dst, m.t.cols)
}

// AppendCells implements emulator.Screen.
func (m MainScreen) AppendCells(dst []emulator.Cell, y int) []emulator.Cell {
	return m.line(y, new(line)).appendCells(dst, m.t.cols)
}
