// Package keys turns keys, pastes, focus changes and mouse events into the
// bytes that a terminal would send, in the modes that the program has set.
// It does no I/O, and leaves pacing to the caller.
package keys

import (
	"strconv"
	"strings"
	"unicode"

	"tuitest.example/tui-test/emulator"
)

// Action is what happens to a key.
type Action uint8

// Press is Down and then Up.
const (
	Press Action = iota
	Down
	Repeat
	Up
)

// Key is one key with its modifiers.
type Key struct {
	code  rune // the unshifted character, a control code for keys such as Enter, or a CSI number
	final byte // how the sequence of a navigation or function key ends; 0 for other keys
	mods  modifiers
	raw   string // bytes that match no key, sent verbatim
	// keypadCode is kitty's code for a keypad key, or 0. The other fields then
	// describe the equivalent key of the main keyboard.
	keypadCode rune
}

// modifiers are numbered as in kitty's protocol, which extends xterm's.
type modifiers uint8

const (
	shift modifiers = 1 << iota
	alt
	ctrl
	super
	hyper
	meta
)

const (
	tab       = '\t'
	enter     = '\r'
	escape    = 0x1b
	backspace = 0x7f
	f13       = 57376 // kitty's code; F14 to F24 follow

	esc = "\x1b"
	csi = "\x1b["
	ss3 = "\x1bO"
)

// IsEnter reports whether the key ends a line, as Ctrl+M and Ctrl+J also do.
func (k Key) IsEnter() bool {
	switch string(k.Encode(Down, emulator.Modes{})) {
	case "\r", "\n", "\r\n":
		return true
	}
	return false
}

// Encode returns the bytes for an action on the key. A release has none unless the program enabled
// release events.
func (k Key) Encode(a Action, m emulator.Modes) []byte {
	switch {
	case a == Press:
		return append(k.Encode(Down, m), k.Encode(Up, m)...)
	case a == Up && (k.raw != "" || m.KittyFlags&kittyEvents == 0):
		return nil
	case k.raw != "":
		return []byte(k.raw)
	case m.KittyFlags&(kittyDisambiguate|kittyEvents|kittyAllKeys) != 0:
		return []byte(k.encodeKitty(a, m))
	}
	return []byte(k.encodeLegacy(m))
}

// encodeLegacy follows xterm. Keys that xterm cannot tell apart take kitty's form.
func (k Key) encodeLegacy(m emulator.Modes) string {
	if k.isHighFunction() {
		// As in xterm's terminfo entry, F13 to F24 are Shift with F1 to F12.
		low := newFunctionKey(int(k.code-f13) + 1)
		low.mods = k.mods | shift
		return low.encodeLegacy(m)
	}
	if k.final != 0 {
		return k.encodeLegacyFunction(m)
	}
	if k.keypadCode != 0 {
		return k.encodeLegacyKeypad(m)
	}
	text, exact := k.encodeLegacyText(m)
	switch {
	case m.ModifyOtherKeys >= 2 && k.isModified(), m.ModifyOtherKeys == 1 && !exact:
		return csi + "27;" + k.mods.toParameter() + ";" + strconv.Itoa(int(k.getCharacter())) + "~"
	case text == "":
		return k.formatKittySequence(Down, m.KittyFlags)
	case k.mods&alt != 0:
		return esc + text
	}
	return text
}

// isModified reports whether modifyOtherKeys 2 encodes the key as a sequence. With Shift alone,
// xterm excludes Tab, and all text except Space and the characters from @ to ~.
func (k Key) isModified() bool {
	if k.mods != shift {
		return k.mods != 0
	}
	if c := k.getCharacter(); k.isText() {
		return c == ' ' || '@' <= c && c <= '~'
	}
	return k.code != tab
}

func (k Key) encodeLegacyFunction(m emulator.Modes) string {
	final := string(rune(k.final))
	switch {
	case k.mods != 0:
		return csi + strconv.Itoa(int(k.code)) + ";" + k.mods.toParameter() + final
	case k.final == '~':
		return csi + strconv.Itoa(int(k.code)) + final
	case k.final >= 'P' || m.ApplicationCursorKeys:
		return ss3 + final
	}
	return csi + final
}

// encodeLegacyText returns the key's traditional bytes without the Alt prefix, or "" if it has
// none. exact is false if they do not encode every modifier.
func (k Key) encodeLegacyText(m emulator.Modes) (text string, exact bool) {
	mods := k.mods &^ alt
	switch {
	case mods&^(shift|ctrl) != 0:
		return "", false
	case k.code == enter && m.Newline:
		return "\r\n", mods == 0
	case k.code == tab && mods&shift != 0:
		return csi + "Z", mods == shift
	case k.code == backspace && mods&ctrl != 0:
		return "\b", mods == ctrl
	case !k.isText():
		return string(k.code), mods == 0
	case mods&ctrl == 0:
		return string(k.getCharacter()), true
	case k.code > unicode.MaxASCII, mods&shift != 0 && k.code != ' ':
		return "", false
	}
	control := getControlCode(k.code)
	return string(control), control != k.code && mods == ctrl
}

// getControlCode returns the byte for Ctrl with an ASCII character.
func getControlCode(c rune) rune {
	const keys, codes = ` 2@3[4\5]6^~7/_8?`, "\x00\x00\x00\x1b\x1b\x1c\x1c\x1d\x1d\x1e\x1e\x1e\x1f\x1f\x1f\x7f\x7f"
	if 'a' <= c && c <= 'z' {
		return c - 'a' + 1
	}
	if i := strings.IndexRune(keys, c); i >= 0 {
		return rune(codes[i])
	}
	return c
}

func (k Key) isText() bool {
	return k.final == 0 && !unicode.IsControl(k.code)
}

// typesText is false for a shortcut, such as Alt+a.
func (k Key) typesText() bool { return k.isText() && k.mods&^shift == 0 }

func (k Key) isHighFunction() bool { return k.final == 'u' }

// The US layout: each character of shiftedKeys is on the key in plainKeys.
const (
	plainKeys   = "`1234567890-=[]\\;',./"
	shiftedKeys = `~!@#$%^&*()_+{}|:"<>?`
)

// getCharacter returns what the key types, given Shift.
func (k Key) getCharacter() rune {
	if k.mods&shift == 0 || k.keypadCode != 0 {
		return k.code
	}
	if i := strings.IndexRune(plainKeys, k.code); i >= 0 {
		return rune(shiftedKeys[i])
	}
	return unicode.ToUpper(k.code)
}

// getUnshifted returns the key that gives c with Shift, or else c.
func getUnshifted(c rune) rune {
	if i := strings.IndexRune(shiftedKeys, c); i >= 0 {
		return rune(plainKeys[i])
	}
	if lower := unicode.ToLower(c); unicode.ToUpper(lower) == c {
		return lower
	}
	return c
}

func (m modifiers) toParameter() string { return strconv.Itoa(1 + int(m)) }
