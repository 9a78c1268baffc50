package keys_test

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
)

func TestMouseReports(t *testing.T) {
	for _, c := range []struct {
		mode, encoding int
		event          keys.Mouse
		expected       string
	}{
		{0, 1006, keys.Mouse{}, ""},
		{1000, 1006, keys.Mouse{X: 3, Y: 4, Button: 2, Ctrl: true, Shift: true}, "<22;4;5M"},
		{1000, 1006, keys.Mouse{Kind: keys.MouseUp, Button: 1, Alt: true}, "<9;1;1m"},
		{1000, 1006, keys.Mouse{Kind: keys.WheelDown}, "<65;1;1M"},
		{1000, 1006, keys.Mouse{Kind: keys.WheelRight}, "<67;1;1M"},
		{1000, 1006, keys.Mouse{Kind: keys.MouseDrag}, ""},
		{1002, 1006, keys.Mouse{Kind: keys.MouseDrag, Button: 1}, "<33;1;1M"},
		{1002, 1006, keys.Mouse{Kind: keys.MouseMove}, ""},
		{1003, 1006, keys.Mouse{Kind: keys.MouseMove}, "<35;1;1M"},
		{1000, 0, keys.Mouse{X: 222}, "M \xff!"},
		{1000, 0, keys.Mouse{Kind: keys.MouseUp, Button: 2}, "M#!!"},
		{9, 0, keys.Mouse{Ctrl: true}, "M !!"},
		{9, 0, keys.Mouse{Kind: keys.MouseUp}, ""},
		{1000, 1005, keys.Mouse{X: 300}, "M \u014d!"},
		{1000, 1015, keys.Mouse{Kind: keys.MouseUp, X: 300}, "35;301;1M"},
		{1000, 1016, keys.Mouse{X: 2, Y: 1}, "<0;25;31M"},
	} {
		actual, err := c.event.Encode(emulator.Modes{Mouse: emulator.FindMouseMode(c.mode), MouseEncoding: emulator.FindMouseEncoding(c.encoding)})
		if c.expected != "" {
			c.expected = "\x1b[" + c.expected
		}
		if err != nil || string(actual) != c.expected {
			t.Errorf("%+v in modes %d and %d: got %q, %v; expected %q", c.event, c.mode, c.encoding, actual, err, c.expected)
		}
	}
}

func TestAlternateScroll(t *testing.T) {
	for m, expected := range map[emulator.Modes]string{
		{AlternateScroll: true}:                        "",
		{AlternateScreen: true}:                        "",
		{AlternateScroll: true, AlternateScreen: true}: "\x1b[A\x1b[B",
		{AlternateScroll: true, AlternateScreen: true, ApplicationCursorKeys: true}: "\x1bOA\x1bOB",
		{AlternateScroll: true, AlternateScreen: true, Mouse: emulator.MouseClick}:  "\x1b[M`!!\x1b[Ma!!\x1b[Mb!!",
	} {
		actual := ""
		for _, kind := range []keys.MouseKind{keys.WheelUp, keys.WheelDown, keys.WheelLeft} {
			report, _ := keys.Mouse{Kind: kind}.Encode(m)
			actual += string(report)
		}
		if actual != expected {
			t.Errorf("%+v: got %q, expected %q", m, actual, expected)
		}
	}
}

func TestMouseOutOfRange(t *testing.T) {
	for event, expected := range map[keys.Mouse]string{{X: 223}: "below 223", {Y: -1}: "off the screen"} {
		if _, err := event.Encode(emulator.Modes{Mouse: emulator.MouseClick}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%+v: got %v, expected %q", event, err, expected)
		}
	}
}

func TestParseButton(t *testing.T) {
	for name, expected := range map[string]int{"": 0, "Middle": 1, "right": 2, "128": 128, "256": -1, "-1": -1, "top": -1} {
		if actual, err := keys.ParseButton(name); (err != nil) != (expected < 0) || err == nil && actual != expected {
			t.Errorf("%q: got %d, %v", name, actual, err)
		}
	}
}
