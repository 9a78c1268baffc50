package keys_test

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
)

func TestForeignNotations(t *testing.T) {
	checkKeys(t, keys.Press, emulator.Modes{}, map[string]string{
		"^C": "\x03", "^c": "\x03", "^[": "^", "^?": "\x7f", "^@": "\x00", "^X^S": "\x18\x13", "M-^C": "^\x03",
		"DC": "^[3~", "IC": "^[2~", "S-DC": "^[3;2~", "Ctrl+dc": "^[3;5~", "RET": "\r", "SPC": " ", "BS": "\x7f", "LF": "\n",
		"KEY_UP": "^[A", "KEY_DC": "^[3~", "KEY_NPAGE": "^[6~", "KEY_F(5)": "^[15~", "KEY_F5": "^[15~", "KEY_SLEFT": "^[1;2D",
		"KEY_BTAB": "^[Z", "KEY_BACKSPACE": "\x7f", "KEY_ENTER": "\r",
		"<CR>": "\r", "<cr>": "\r", `\<Esc>`: "^", "<C-w>j": "\x17j", ":wq<CR>": ":wq\r", "<S-Tab>": "^[Z", "<A-x>": "^x",
		"<C-S-Left>": "^[1;6D", "<lt>": "<", "<M->>": "^>", "<F5>": "^[15~", "<NL>": "\n", "<k5>": "5", "<kp-enter>": "\r",
	})
}

func TestTextThatResemblesNotationIsTyped(t *testing.T) {
	for _, text := range strings.Fields("^ ^foo dc ic k0 kk kup <b> << a<b keypad Fox") {
		parsed, err := keys.ParseKeys([]string{text})
		if err != nil || len(parsed) != len(text) {
			t.Errorf("%q: got %d keys and error %v, expected %d keys", text, len(parsed), err, len(text))
		}
	}
}

func TestUnknownKeyNamesAreRejected(t *testing.T) {
	for _, token := range []string{
		"<Leader>", "x<Foo>", "<Q-x>", "KEY_RESIZE", "KEY_F(40)", "KPFoo", "F25", "C-foo", "C-x C-s", "A-x", "^[[A", "^1",
		"0x1b", "kUP5", "kcuu1", "CapsLock", "MouseDown1Pane", "KeyA",
	} {
		if _, err := keys.ParseKeys([]string{token}); err == nil || !strings.Contains(err.Error(), "invalid key") {
			t.Errorf("%q: got error %v, expected an invalid key", token, err)
		}
	}
}

func TestKeypad(t *testing.T) {
	checkKeys(t, keys.Press, emulator.Modes{}, map[string]string{
		"KPEnter": "\r", "KP5": "5", "KP+": "+", "KP-": "-", "KP_Multiply": "*", "NumpadDivide": "/", "kPoint": ".",
		"Shift+KP1": "1", "KPHome": "^[H", "KPBegin": "^[E",
	})
	checkKeys(t, keys.Press, emulator.Modes{ApplicationKeypad: true}, map[string]string{
		"KPEnter": "^OM", "KP0": "^Op", "KP9": "^Oy", "KPPlus": "^Ok", "KP.": "^On", "KP=": "^OX", "Ctrl+KPEnter": "^O5M",
		"Enter": "\r", "5": "5", "KEY_ENTER": "^OM", "KEY_A1": "^Ow",
	})
	for flags, expected := range map[uint8]map[string]string{
		1:  {"KPEnter": "^[57414u", "KP5": "5", "Ctrl+KP5": "^[57404;5u", "KPLeft": "^[57417u", "KPDelete": "^[57426u", "KPBegin": "^[E"},
		2:  {"KPEnter": "\r", "KPLeft": "^[D^[1;1:3D"},
		24: {"KP0": "^[57399;;48u", "KP+": "^[57413;;43u"},
	} {
		checkKeys(t, keys.Press, emulator.Modes{KittyFlags: flags, ApplicationKeypad: true}, expected)
	}
}
