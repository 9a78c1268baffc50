package jsonscript

import "testing"

func TestKeys(t *testing.T) {
	for key, expected := range map[string]string{
		"A": "A", "+": "+", " ": " ", " return ": "\r", "Ctrl+Enter": "\r", "Alt+Space": " ", "Backspace": "\x7f", "shift-tab": "\x1b[Z", "btab": "\x1b[Z",
		"c-x": "\x18", "Ctrl+Shift+R": "\x12", "Shift+a": "A", "Meta+x": "\x1bx", "Ctrl+1": "1", "Alt+-": "\x1b-", "Home": "\x1b[H", "Alt+Shift+Left": "\x1b[1;4D",
		"pgdn": "\x1b[6~", "Control+del": "\x1b[3;5~", "F1": "\x1bOP", "Shift+F3": "\x1b[1;2R", "f12": "\x1b[24~", "hello": "", "Hyper+a": "", "": "",
	} {
		if actual, err := encodeKey(key); actual != expected || (err != nil) != (expected == "") {
			t.Errorf("%q: got %q, %v; expected %q", key, actual, err, expected)
		}
	}
}

func TestMouse(t *testing.T) {
	for m, expected := range map[Mouse]string{
		{Action: "move", X: 999}:                         "\x1b[<35;500;1M",
		{Action: "move", X: 2, Y: 3, Button: "middle"}:   "\x1b[<33;2;3M",
		{Action: "scroll_down", X: 1, Y: 1, Shift: true}: "\x1b[<69;1;1M",
		{Action: "up", X: 1, Y: 1, Alt: true}:            "\x1b[<8;1;1m",
	} {
		if actual := m.encodeReports(); actual != expected {
			t.Errorf("%+v: got %q, expected %q", m, actual, expected)
		}
	}
}
