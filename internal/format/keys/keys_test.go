package keys_test

import (
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
)

// checkKeys takes each token's bytes with ^ for ESC.
func checkKeys(t *testing.T, a keys.Action, m emulator.Modes, expected map[string]string) {
	t.Helper()
	for token, bytes := range expected {
		keys, err := keys.ParseKeys([]string{token})
		actual := ""
		for _, key := range keys {
			actual += strings.ReplaceAll(string(key.Encode(a, m)), "\x1b", "^")
		}
		if err != nil || actual != bytes {
			t.Errorf("%q, action %d, flags %d: got %q, %v; expected %q", token, a, m.KittyFlags, actual, err, bytes)
		}
	}
}

func TestLegacyKeys(t *testing.T) {
	checkKeys(t, keys.Press, emulator.Modes{}, map[string]string{
		"Up": "^[A", "end": "^[F", "Ctrl+Left": "^[1;5D", "Delete": "^[3~", "Shift+PageUp": "^[5;2~",
		"F1": "^OP", "Alt+F3": "^[1;3R", "f5": "^[15~", "F12": "^[24~", "F13": "^[1;2P", "F24": "^[24;2~",
		"Return": "\r", "Ctrl+Enter": "\r", "Alt+Enter": "^\r", "Esc": "^", "Shift+Tab": "^[Z", "Alt+Shift+Tab": "^^[Z",
		"Backspace": "\x7f", "Ctrl+Backspace": "\b", "Space": " ", "Ctrl+Space": "\x00", "Ctrl+Shift+Space": "\x00",
		"Ctrl+C": "\x03", "Control+Option+c": "^\x03", "Ctrl+_": "\x1f", "Ctrl+?": "\x7f", "Ctrl+1": "1", "Ctrl+Plus": "+",
		"Shift+1": "!", "Alt+A": "^A", "Ctrl+Shift+a": "^[97;6u", "Meta+a": "^[97;33u", "Ctrl+é": "^[233;5u",
		"+": "+", "-": "-", "": "", "Hello, wörld": "Hello, wörld", ":wq\n": ":wq\n", "\x1b[A": "^[A", "\xff": "\xff",
		"Light": "Light", "retrun": "retrun", "a-z": "a-z", "control-flow": "control-flow", "plus": "plus",
	})
	checkKeys(t, keys.Up, emulator.Modes{}, map[string]string{"a": "", "Up": "", "\n": ""})
	checkKeys(t, keys.Repeat, emulator.Modes{ApplicationCursorKeys: true, Newline: true}, map[string]string{
		"Up": "^OA", "Home": "^OH", "Shift+Up": "^[1;2A", "PageUp": "^[5~", "Enter": "\r\n",
	})
}

func TestSpellings(t *testing.T) {
	checkKeys(t, keys.Press, emulator.Modes{}, map[string]string{
		"ctrl-c": "\x03", "C-x": "\x18", "M-x": "^x", "C-M-x": "^\x18", "S-Tab": "^[Z", "alt--": "^-", "ctrl-page-up": "^[5;5~",
		"PgUp": "^[5~", "PgDn": "^[6~", "BackTab": "^[Z", "ArrowUp": "^[A", "Ctrl+ArrowLeft": "^[1;5D", "Del": "^[3~",
	})
}

func TestModifyOtherKeys(t *testing.T) {
	checkKeys(t, keys.Press, emulator.Modes{ModifyOtherKeys: 1}, map[string]string{
		"Ctrl+c": "\x03", "Alt+x": "^x", "Ctrl+1": "^[27;5;49~", "Shift+Enter": "^[27;2;13~", "Shift+Tab": "^[Z",
	})
	checkKeys(t, keys.Press, emulator.Modes{ModifyOtherKeys: 2}, map[string]string{
		"Ctrl+c": "^[27;5;99~", "Alt+x": "^[27;3;120~", "Ctrl+Shift+a": "^[27;6;65~", "Ctrl+Tab": "^[27;5;9~",
		"A": "^[27;2;65~", "_": "^[27;2;95~", "Shift+Space": "^[27;2;32~", "Shift+Tab": "^[Z",
		"a": "a", "!": "!", "?": "?", "Enter": "\r", "Ctrl+Up": "^[1;5A",
	})
}

func TestKittyKeys(t *testing.T) {
	for flags, expected := range map[uint8]map[string]string{
		1: {
			"a": "a", "A": "A", "Escape": "^[27u", "Ctrl+c": "^[99;5u", "Alt+A": "^[97;4u", "Enter": "\r", "Shift+Enter": "^[13;2u",
			"Shift+Tab": "^[9;2u", "Up": "^[A", "F1": "^[P", "F3": "^[13~", "F13": "^[57376u",
		},
		2:  {"a": "a^[97;1:3u", "Ctrl+a": "\x01^[97;5:3u", "Escape": "^^[27;1:3u", "Tab": "\t", "Up": "^[A^[1;1:3A"},
		4:  {"A": "A", "Up": "^OA", "Ctrl+Shift+a": "^[97:65;6u"},
		8:  {"a": "^[97u", "!": "^[49;2u", "É": "^[233;2u", "Enter": "^[13u", "Backspace": "^[127u"},
		16: {"a": "a", "Escape": "^"},
		24: {"Space": "^[32;;32u", "Alt+a": "^[97;3u", "Alt+A": "^[97;4u", "Super+a": "^[97;9u"},
		28: {"a": "^[97;;97u", "A": "^[97:65;2;65u", "Ctrl+1": "^[49;5u", "Tab": "^[9u"},
		31: {"A": "^[97:65;2;65u^[97:65;2:3u", "Enter": "^[13u^[13;1:3u", "Delete": "^[3~^[3;1:3~"},
	} {
		checkKeys(t, keys.Press, emulator.Modes{KittyFlags: flags, ApplicationCursorKeys: true}, expected)
	}
	checkKeys(t, keys.Repeat, emulator.Modes{KittyFlags: 3}, map[string]string{"a": "a", "Ctrl+a": "^[97;5:2u", "Down": "^[1;1:2B"})
	checkKeys(t, keys.Repeat, emulator.Modes{KittyFlags: 26}, map[string]string{"a": "^[97;1:2;97u"})
	checkKeys(t, keys.Repeat, emulator.Modes{KittyFlags: 1}, map[string]string{"Ctrl+a": "^[97;5u"})
}

func TestBadKeys(t *testing.T) {
	for token, expected := range map[string]string{
		"Retrun":     "invalid key: Retrun; did you mean Return?",
		"Bakcspase":  "did you mean Backspace?",
		"Ctrl+entre": "did you mean Ctrl+Enter?",
		"ctrl-lfet":  "did you mean ctrl-Left?",
		"Ctrl+hello": "invalid key: Ctrl+hello",
		"Ctrl++":     "the plus key is Plus",
		"a+b":        "unknown modifier: a",
	} {
		if keys, err := keys.ParseKeys([]string{"a", token}); keys != nil || err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", token, err, expected)
		}
	}
}

func TestIsEnter(t *testing.T) {
	for token, expected := range map[string]bool{"Enter": true, "Ctrl+m": true, "C-j": true, "\n": true, "Alt+Enter": false, "m": false} {
		if keys, _ := keys.ParseKeys([]string{token}); keys[0].IsEnter() != expected {
			t.Errorf("%q: expected %t", token, expected)
		}
	}
}

func TestTextKeys(t *testing.T) {
	expected := []string{"a", "e\u0301", "👨‍👩‍👧", "\r\n", "\x1b[1;5A", "\x1bOP", "\x1bé", "\x1b\x1b[B", "\x1b]11;x\x1b\\", "\x1b[M !!", "\n", "\x1b", "\x1b"}
	if actual := keys.TextKeys(strings.Join(expected, "")); !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
}

func TestPasteAndFocus(t *testing.T) {
	on := emulator.Modes{BracketedPaste: true, FocusEvents: true}
	for _, c := range []struct {
		actual   []byte
		expected string
	}{
		{keys.Paste("a\r\nb\n\tc", emulator.Modes{}), "a\rb\r\tc"},
		{keys.Paste("~a\n", on), "\x1b[200~~a\r\x1b[201~"},
		{keys.Paste("a\x1b[20\x1b[201~1~b", on), "\x1b[200~ab\x1b[201~"},
		{keys.Focus(true, emulator.Modes{}), ""},
		{keys.Focus(true, on), "\x1b[I"},
		{keys.Focus(false, on), "\x1b[O"},
	} {
		if string(c.actual) != c.expected {
			t.Errorf("got %q, expected %q", c.actual, c.expected)
		}
	}
}

func FuzzKeys(f *testing.F) {
	f.Add("C-M-é", uint8(31))
	f.Add("a\x1b[1;\x1b]x\xff", uint8(0))
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		if actual := strings.Join(keys.TextKeys(text), ""); actual != text {
			t.Fatalf("the pieces spell %q", actual)
		}
		if pasted := keys.Paste(text, emulator.Modes{BracketedPaste: true}); strings.Count(string(pasted), "\x1b[201~") != 1 {
			t.Fatalf("the paste ends early: %q", pasted)
		}
		parsed, _ := keys.ParseKeys([]string{text})
		var typed []byte
		for _, key := range parsed {
			if len(key.Encode(keys.Press, emulator.Modes{KittyFlags: flags})) == 0 {
				t.Fatalf("%+v sends nothing", key)
			}
			typed = append(typed, key.Encode(keys.Press, emulator.Modes{})...)
		}
		if len(parsed) > 1 && !strings.ContainsAny(text, "^<") && string(typed) != text {
			t.Fatalf("typed %q", typed)
		}
	})
}
