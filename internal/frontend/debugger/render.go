package debugger

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/frontend/fullscreen"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const linePrompt = "> "

// render lays out the failure, the program's screen, the current line, the status and the keys.
func (s *session) render() (lines []string, cursor *protocol.Position) {
	size := s.screen.GetSize()
	location, source := s.GetStep()
	lines = []string{fullscreen.Style(fullscreen.Yellow, "paused") + " before " + location}
	if s.Failure != "" {
		failureLines := wrapText(s.Failure, size.Cols)
		lines = append([]string{fullscreen.Style(fullscreen.Red, "failed") + " at " + location}, failureLines[:min(len(failureLines), max(size.Rows/4, 1))]...)
	}
	footer := append(wrapText(s.status, size.Cols), s.formatKeyHelp())
	lines = append(lines, s.renderScreen(len(lines), size.Cols, size.Rows-len(lines)-len(footer)-1)...)
	switch s.mode {
	case editMode:
		before := linePrompt + transcript.Printable(string(s.editor.before))
		before = ansi.TruncateLeft(before, ansi.StringWidth(before)-size.Cols*3/4, "…")
		source, cursor = before+transcript.Printable(string(s.editor.after)), &protocol.Position{Column: ansi.StringWidth(before), Row: len(lines)}
	case pickMode:
		cursor = &protocol.Position{Column: s.origin.Column + s.picked.Column - s.left, Row: s.origin.Row + s.picked.Row - s.top}
		fallthrough
	default:
		source = linePrompt + transcript.Printable(strings.ReplaceAll(source, "\n", " "))
	}
	return append(append(lines, fullscreen.Style(fullscreen.Bold, source)), footer...), cursor
}

func wrapText(text string, cols int) []string {
	return strings.Split(ansi.Hardwrap(transcript.Printable(text), cols, true), "\n")
}

func (s *session) formatKeyHelp() string {
	switch {
	case s.mode == editMode:
		return fullscreen.FormatKeyHelp("Enter", "save to the file", "Esc", "cancel")
	case s.mode == pickMode:
		return fullscreen.FormatKeyHelp("arrows or click", "pick a cell", "Enter", "use this locator", "Esc", "cancel")
	case s.Failure == "":
		return fullscreen.FormatKeyHelp("c", "continue", "s", "step", "e", "edit", "p", "pick", "t", "type", "q", "quit")
	}
	return fullscreen.FormatKeyHelp("r", "retry", "s", "step", "c", "skip line", "e", "edit", "p", "pick", "t", "type", "q", "quit")
}

// renderScreen returns as much of the program's screen as fits in a border of the given outer size.
func (s *session) renderScreen(firstRow, outerCols, outerRows int) []string {
	size := s.frame.Size
	if size.Cols == 0 {
		return []string{"", "session " + s.Terminal.Session + " is not open", ""}
	}
	cols, rows := max(min(size.Cols, outerCols-2), 1), max(min(size.Rows, outerRows-2), 1)
	if s.mode == pickMode {
		s.left, s.top = min(max(s.left, s.picked.Column-cols+1), s.picked.Column), min(max(s.top, s.picked.Row-rows+1), s.picked.Row)
	}
	s.left, s.top = max(min(s.left, size.Cols-cols), 0), max(min(s.top, size.Rows-rows), 0)
	s.origin = protocol.Position{Column: 1, Row: firstRow + 1}
	title, footer := s.frame.Program+", running", ""
	if s.frame.Exited != nil {
		title = fmt.Sprintf("%s, exited with %d", s.frame.Program, *s.frame.Exited)
	}
	if cols < size.Cols || rows < size.Rows {
		footer = fmt.Sprintf(" %dx%d of %dx%d; arrows scroll ", cols, rows, size.Cols, size.Rows)
	}
	formatBorder := func(label string) string {
		label = ansi.Truncate(transcript.Printable(label), cols, "…")
		return label + strings.Repeat("─", cols-ansi.StringWidth(label))
	}
	// A frame's rows are painted from column 1, so replaying them there gives their cells.
	replay := native.New(emulator.Config{Cols: size.Cols + 2, Rows: rows, Palette: emulator.DefaultPalette()})
	lines := []string{"┌" + formatBorder(" "+title+" ") + "┐"}
	for y, line := range s.frame.Lines[s.top : s.top+rows] {
		replay.Feed([]byte(ansi.CursorPosition(2, y+1) + line))
		cells := replay.AppendCells(nil, y)[1+s.left:][:cols]
		lines = append(lines, "│"+string(emulator.AppendRow(nil, cells, 1))+"│")
	}
	return append(lines, "└"+formatBorder(footer)+"┘")
}
