package session

import (
	"fmt"

	"tuitest.example/tui-test/emulator"
)

// GetViewOffset returns how many rows above the live screen the view starts. The
// view stays on its text as new output arrives.
func (s *Session) GetViewOffset() int {
	if s.viewTop == nil {
		return 0
	}
	state := s.Emulator.State()
	return int(min(max(state.Scrolled-*s.viewTop, 0), int64(state.History)))
}

// SetViewOffset scrolls the view, within the history.
func (s *Session) SetViewOffset(offset int) {
	state := s.Emulator.State()
	s.viewTop = nil
	if offset = min(offset, state.History); offset > 0 {
		s.viewTop = new(state.Scrolled - int64(offset))
	}
	s.Recorder.RecordScroll()
	s.Notify()
}

// GetUnmaskedView returns the screen that a person would see. It is for matching, never for replies.
func (s *Session) GetUnmaskedView() emulator.Screen {
	if view := s.getScrolledView(); view != nil {
		return view
	}
	return s.Emulator
}

// getScrolledView returns nil unless the view is scrolled back.
func (s *Session) getScrolledView() emulator.Screen {
	if offset := s.GetViewOffset(); offset > 0 {
		return scrolledScreen{s.Emulator, offset}
	}
	return nil
}

// GetView returns the view, or with full the whole terminal, with secrets masked.
func (s *Session) GetView(full bool) emulator.Screen {
	if full {
		return s.Secrets.Declared.Screen(s.Emulator)
	}
	return s.Secrets.Declared.Screen(s.GetUnmaskedView())
}

// CountDroppedRows returns how many rows a full history has lost. Rows that the program cleared do not count.
func (s *Session) CountDroppedRows() int64 {
	if state := s.Emulator.State(); state.History >= s.Plan.GetScrollback() && !state.Modes.AlternateScreen {
		return state.Scrolled - int64(state.History)
	}
	return 0
}

// GetRevisionID identifies the current screen, also among those of earlier children.
func (s *Session) GetRevisionID() string { return fmt.Sprint(s.Child.PID(), ".", s.Revision()) }

// scrolledScreen is a screen whose row 0 is offset rows up its history.
type scrolledScreen struct {
	emulator.Screen
	offset int
}

func (v scrolledScreen) State() emulator.State {
	state := v.Screen.State()
	state.History -= v.offset
	state.Scrolled -= int64(v.offset)
	cursor := &state.Cursor
	cursor.Visible = cursor.Visible && cursor.Y+v.offset < state.Rows
	cursor.Y = min(cursor.Y+v.offset, state.Rows-1)
	return state
}

func (v scrolledScreen) Row(y int) emulator.Row { return v.Screen.Row(y - v.offset) }

func (v scrolledScreen) AppendText(dst []byte, y int) []byte {
	return v.Screen.AppendText(dst, y-v.offset)
}

func (v scrolledScreen) AppendCells(dst []emulator.Cell, y int) []emulator.Cell {
	return v.Screen.AppendCells(dst, y-v.offset)
}

// GetTextBetween unwraps the rows in [from, to) that screen still holds. Rows
// are numbered from the terminal's first.
func GetTextBetween(screen emulator.Screen, from, to int64) string {
	state := screen.State()
	var text []byte
	for y := int(max(from-state.Scrolled, int64(-state.History))); y < int(to-state.Scrolled); y++ {
		if text = screen.AppendText(text, y); !screen.Row(y).Wrapped {
			text = append(text, '\n')
		}
	}
	return string(text)
}
