package input

import (
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// SetColorScheme handles protocol.SetColorScheme.
func SetColorScheme(s *session.Session, c *session.Call, args *protocol.ColorSchemeArgs) error {
	_, err := s.SendInput(c, protocol.TypingOptions{}, func(*session.InputSender) error {
		previous := s.Emulator.Palette()
		s.NoteEvent()
		s.Emulator.SetProfile(deriveProfile(s.Plan.Palette, args.Scheme == "light"))
		s.Recorder.RecordOutput(emulator.AppendPalette(nil, previous, s.Emulator.Palette()))
		s.Notify()
		return s.SendNotifications(c)
	})
	return err
}

// deriveProfile returns the profile if it is of the requested scheme, and otherwise
// replaces its foreground, background and cursor colours.
func deriveProfile(profile emulator.Palette, isLight bool) emulator.Palette {
	switch {
	case profile.IsLight() == isLight:
		return profile
	case isLight:
		return emulator.Palette{Background: emulator.RGB{R: 0xff, G: 0xff, B: 0xff}, Slots: profile.Slots}
	}
	dark := emulator.DefaultPalette()
	dark.Slots = profile.Slots
	return dark
}
