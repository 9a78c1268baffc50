package keys

import (
	"strconv"

	"tuitest.example/tui-test/emulator"
)

// The flags of https://sw.kovidgoyal.net/kitty/keyboard-protocol/.
const (
	kittyDisambiguate = 1 << iota
	kittyEvents
	kittyAlternates
	kittyAllKeys
	kittyText
)

// encodeKitty encodes a key for a program that has set a flag that changes keys.
func (k Key) encodeKitty(a Action, m emulator.Modes) string {
	flags := m.KittyFlags
	if flags&kittyEvents == 0 {
		a = Down
	}
	if flags&(kittyDisambiguate|kittyAllKeys) == 0 {
		k.keypadCode = 0
	}
	var isLegacy bool
	switch {
	case flags&kittyAllKeys != 0, k.final != 0, k.keypadCode != 0 && !k.typesText():
	case k.typesText():
		isLegacy = a != Up
	case k.isText(), k.code == escape && k.mods == 0:
		isLegacy = a == Down && flags&kittyDisambiguate == 0
	case k.mods == 0 && a == Up:
		return ""
	default:
		// Enter, Tab and Backspace stay usable in a shell if the program dies.
		isLegacy = k.mods == 0
	}
	if isLegacy {
		m.ModifyOtherKeys, m.ApplicationKeypad = 0, false
		return k.encodeLegacy(m)
	}
	return k.formatKittySequence(a, flags)
}

// formatKittySequence returns CSI code[:shifted] [; [modifiers[:event]] [; text]] final.
func (k Key) formatKittySequence(a Action, flags uint8) string {
	code, final := strconv.Itoa(int(k.code)), "u"
	switch {
	case k.keypadCode != 0:
		code = strconv.Itoa(int(k.keypadCode))
	case k.final == 'R':
		code, final = "13", "~" // CSI R is a cursor position report
	case k.final != 0:
		final = string(rune(k.final))
	case flags&kittyAlternates != 0 && k.getCharacter() != k.code:
		code += ":" + strconv.Itoa(int(k.getCharacter()))
	}
	var rest string
	switch {
	case a == Repeat:
		rest = k.mods.toParameter() + ":2"
	case a == Up:
		rest = k.mods.toParameter() + ":3"
	case k.mods != 0:
		rest = k.mods.toParameter()
	}
	if flags&kittyText != 0 && a != Up && k.typesText() {
		rest += ";" + strconv.Itoa(int(k.getCharacter()))
	}
	switch {
	case rest != "":
		return csi + code + ";" + rest + final
	case code == "1":
		return csi + final
	}
	return csi + code + final
}
