package chromium

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The bits of Input.dispatchKeyEvent's modifiers.
const (
	alt = 1 << iota
	control
	meta
	shift
)

// Key is one press, with its modifiers.
type Key struct {
	key, code string // as in a KeyboardEvent
	keyCode   int
	text      string
	modifiers int
}

// namedKeys has the Windows virtual key code of each, which is its keyCode.
var namedKeys = [...]struct {
	name    string
	keyCode int
}{
	{"Backspace", 8}, {"Tab", 9}, {"Enter", 13}, {"Shift", 16}, {"Control", 17}, {"Alt", 18}, {"Escape", 27}, {"PageUp", 33}, {"PageDown", 34},
	{"End", 35}, {"Home", 36}, {"ArrowLeft", 37}, {"ArrowUp", 38}, {"ArrowRight", 39}, {"ArrowDown", 40}, {"Insert", 45}, {"Delete", 46}, {"Meta", 91},
}

// printingKeys are those of a US keyboard, other than letters and digits.
var printingKeys = [...]printingKey{
	{"Space", "  ", 32}, {"Semicolon", ";:", 186}, {"Equal", "=+", 187}, {"Comma", ",<", 188}, {"Minus", "-_", 189}, {"Period", ".>", 190},
	{"Slash", "/?", 191}, {"Backquote", "`~", 192}, {"BracketLeft", "[{", 219}, {"Backslash", `\|`, 220}, {"BracketRight", "]}", 221}, {"Quote", `'"`, 222},
}

type printingKey struct {
	code    string
	texts   string // without and with Shift
	keyCode int
}

func findPrinting(name string) (printingKey, bool) {
	all := printingKeys[:]
	for c := 'A'; c <= 'Z'; c++ {
		all = append(all, printingKey{"Key" + string(c), string(c+'a'-'A') + string(c), int(c)})
	}
	for i, shifted := range ")!@#$%^&*(" {
		all = append(all, printingKey{"Digit" + strconv.Itoa(i), strconv.Itoa(i) + string(shifted), '0' + i})
	}
	for _, k := range all {
		if strings.EqualFold(name, k.code) || len(name) == 1 && strings.Contains(k.texts, name) {
			return k, true
		}
	}
	return printingKey{}, false
}

// ParseKey reads Playwright's names, such as Enter, ArrowUp, Control+C and KeyA.
func ParseKey(spec string) (Key, error) {
	name, modifiers := spec, 0
	for len(name) > 1 && strings.Contains(name[:len(name)-1], "+") {
		modifier, rest, _ := strings.Cut(name, "+")
		bit := map[string]int{"alt": alt, "control": control, "ctrl": control, "controlormeta": control, "meta": meta, "shift": shift}[strings.ToLower(modifier)]
		if bit == 0 {
			return Key{}, fmt.Errorf("unknown modifier %q; use Control, Shift, Alt or Meta", modifier)
		}
		name, modifiers = rest, modifiers|bit
	}
	k, ok := lookUpKey(name, modifiers)
	if !ok {
		return k, fmt.Errorf("unknown key %q; use one character, or a name such as Enter, Escape, ArrowUp or F5", name)
	}
	if modifiers&^shift != 0 {
		k.text = ""
	}
	return k, nil
}

func lookUpKey(name string, modifiers int) (Key, bool) {
	if p, ok := findPrinting(name); ok {
		text := p.texts[:1]
		if modifiers&shift != 0 || name == p.texts[1:] {
			text = p.texts[1:]
		}
		return Key{text, p.code, p.keyCode, text, modifiers}, true
	}
	for _, k := range namedKeys {
		if strings.EqualFold(name, k.name) {
			return Key{k.name, k.name, k.keyCode, map[string]string{"Enter": "\r"}[k.name], modifiers}, true
		}
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "F")); err == nil && name[0] == 'F' && n >= 1 && n <= 24 {
		return Key{name, name, 111 + n, "", modifiers}, true
	}
	return Key{key: name, text: name, modifiers: modifiers}, utf8.RuneCountInString(name) == 1
}

// Press presses a key and releases it.
func (p *Page) Press(ctx context.Context, k Key) error {
	event := object{"type": "rawKeyDown", "key": k.key, "code": k.code, "windowsVirtualKeyCode": k.keyCode, "modifiers": k.modifiers}
	if k.text != "" {
		event["type"], event["text"] = "keyDown", k.text
	}
	if err := p.call(ctx, "Input.dispatchKeyEvent", event, nil); err != nil {
		return err
	}
	event["type"], event["text"] = "keyUp", ""
	return p.call(ctx, "Input.dispatchKeyEvent", event, nil)
}

// Type enters a character: with its key if it has one, and otherwise as an input method would.
func (p *Page) Type(ctx context.Context, c rune) error {
	name := string(c)
	switch c {
	case '\r', '\n':
		name = "Enter"
	case '\t':
		name = "Tab"
	}
	if k, _ := lookUpKey(name, 0); k.code != "" {
		return p.Press(ctx, k)
	}
	return p.call(ctx, "Input.insertText", object{"text": name}, nil)
}
