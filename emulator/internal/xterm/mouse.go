// Package xterm holds the parts of xterm's protocol that need no screen, so
// that every backend treats them alike.
package xterm

import "tuitest.example/tui-test/emulator"

// Mouse is the mouse reporting that a program has enabled.
type Mouse struct {
	Mode     emulator.MouseMode
	Encoding emulator.MouseEncoding
}

// Switch sets or resets private mode n, if it is about the mouse. As in xterm,
// resetting any tracking mode ends tracking, but only the encoding in use can
// be reset.
func (m *Mouse) Switch(n int, on bool) {
	mode, encoding := emulator.FindMouseMode(n), emulator.FindMouseEncoding(n)
	switch {
	case mode != emulator.MouseOff && on:
		m.Mode = mode
	case mode != emulator.MouseOff:
		m.Mode = emulator.MouseOff
	case encoding != emulator.MouseX10 && on:
		m.Encoding = encoding
	case encoding == m.Encoding:
		m.Encoding = emulator.MouseX10
	}
}

// IsSet reports on private mode n, and whether it is about the mouse.
func (m *Mouse) IsSet(n int) (on, known bool) {
	if mode := emulator.FindMouseMode(n); mode != emulator.MouseOff {
		return m.Mode == mode, true
	}
	encoding := emulator.FindMouseEncoding(n)
	return encoding != emulator.MouseX10 && m.Encoding == encoding, encoding != emulator.MouseX10
}
