package locator

import (
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// DescribeCursor describes a screen's cursor.
func DescribeCursor(screen emulator.Screen) protocol.Cursor {
	c := screen.State().Cursor
	return protocol.Cursor{Color: screen.Palette().Cursor.String(), Shape: c.Shape.String(), Visible: c.Visible, X: c.X, Y: c.Y}
}

// ListModes returns the modes that callers know by name.
func ListModes(screen emulator.Screen) protocol.Modes {
	state := screen.State()
	m := state.Modes
	modes := protocol.Modes{
		"alternate_screen": m.AlternateScreen, "application_cursor_keys": m.ApplicationCursorKeys,
		"application_keypad": m.ApplicationKeypad, "bracketed_paste": m.BracketedPaste,
		"cursor_visible": state.Cursor.Visible, "focus_events": m.FocusEvents,
		"insert": m.Insert, "origin": m.Origin, "wraparound": m.Wraparound,
	}
	// Scripts compare the original tool's nine modes as a whole, so newer ones are listed only while on.
	if m.ColorSchemeUpdates {
		modes["color_scheme_updates"] = true
	}
	if m.InBandResize {
		modes["in_band_resize"] = true
	}
	return modes
}
