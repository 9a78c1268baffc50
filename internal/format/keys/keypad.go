package keys

import (
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
)

// firstKeypadCode is kitty's code for keypad 0. The others follow in the order of keypadKeys.
const firstKeypadCode = 57399

// keypadKeys lists the equivalent of each keypad key on the main keyboard, then
// the key's other names.
var keypadKeys = [...]string{
	"0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
	". Decimal Point Period", "/ Divide", "* Multiply", "- Subtract Minus", "+ Add Plus", "Enter", "= Equal", ", Separator Comma",
	"Left", "Right", "Up", "Down", "PageUp Page_Up Prior", "PageDown Page_Down Next", "Home", "End", "Insert", "Delete Del",
}

// lookUpKeypadKey finds a keypad key by its name without a prefix, such as Enter or 5.
func lookUpKeypadKey(name string, mods modifiers) (Key, bool) {
	if strings.EqualFold(name, "Begin") || strings.EqualFold(name, "Origin") { // 5 with Num Lock off
		return Key{code: 1, final: 'E', mods: mods}, true
	}
	for index, entry := range keypadKeys {
		names := strings.Fields(entry)
		if !slices.ContainsFunc(names, func(candidate string) bool { return strings.EqualFold(candidate, name) }) {
			continue
		}
		key := Key{code: rune(entry[0])}
		if len(names[0]) > 1 {
			key, _ = lookUp(names[0], 0)
		}
		key.mods, key.keypadCode = mods, firstKeypadCode+rune(index)
		return key, true
	}
	return Key{}, false
}

// encodeLegacyKeypad encodes Enter or a character of the keypad, as xterm does
// when Num Lock does not override application mode.
func (k Key) encodeLegacyKeypad(m emulator.Modes) string {
	if !m.ApplicationKeypad {
		k.keypadCode, k.mods = 0, k.mods&^shift
		return k.encodeLegacy(m)
	}
	final := string(k.code + '@')
	if k.code == '=' {
		final = "X"
	}
	if k.mods != 0 {
		return ss3 + k.mods.toParameter() + final
	}
	return ss3 + final
}
