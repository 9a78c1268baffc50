package keys

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// This file reads the key notations of tmux, curses, Vim and Emacs.

// abbreviations are NAME=KEY pairs. Without a modifier or brackets, only the
// upper-case name is a key: "dc" and "ic" are also commands that a user types.
const abbreviations = "DC=Delete IC=Insert CR=Enter RET=Enter BS=Backspace SPC=Space NL=Ctrl+j LF=Ctrl+j LFD=Ctrl+j NUL=Ctrl+@"

// cursesNames are the names that mean something else, or nothing, without the prefix KEY_.
const cursesNames = "ENTER=KPEnter BEG=KPBegin A1=KP7 A3=KP9 B2=KP5 C1=KP1 C3=KP3 SF=Shift+Down SR=Shift+Up " +
	"SLEFT=Shift+Left SRIGHT=Shift+Right SHOME=Shift+Home SEND=Shift+End SDC=Shift+Delete SIC=Shift+Insert " +
	"SPREVIOUS=Shift+PageUp SNEXT=Shift+PageDown"

// bracketedNames are keys only between angle brackets.
const bracketedNames = `LT=< GT=> BAR=| BSLASH=\ NEWLINE=Ctrl+j LINEFEED=Ctrl+j PRIOR=PageUp NEXT=PageDown`

// lookUpAlias finds name, in any letter case, in a list of NAME=KEY pairs.
func lookUpAlias(aliases, name string, mods modifiers) (Key, bool) {
	for pair := range strings.FieldsSeq(aliases) {
		if alias, target, _ := strings.Cut(pair, "="); strings.EqualFold(alias, name) {
			key, ok, _ := parseKey(target)
			key.mods |= mods
			return key, ok
		}
	}
	return Key{}, false
}

// lookUpForeignName finds an abbreviation, a caret pair, a curses name or a keypad key.
func lookUpForeignName(name string, mods modifiers) (Key, bool) {
	upper := strings.ToUpper(name)
	if key, ok := lookUpAlias(abbreviations, name, mods); ok && (mods != 0 || name == upper) {
		return key, true
	}
	if keys, ok := parseCaretSequence(name); ok && len(keys) == 1 {
		keys[0].mods |= mods
		return keys[0], true
	}
	if rest, ok := strings.CutPrefix(upper, "KEY_"); ok && len(rest) > 1 {
		if key, ok := lookUpAlias(cursesNames, rest, mods); ok {
			return key, true
		}
		if number, ok := strings.CutPrefix(rest, "F("); ok {
			rest = "F" + strings.TrimSuffix(number, ")")
		}
		return lookUp(rest, mods)
	}
	// The last prefix is that of Vim's kEnter. Its k0 needs brackets, as it is also two motions.
	for _, prefix := range [...]string{"KP_", "KP-", "KP", "KEYPAD", "NUMPAD", "K"} {
		if rest, ok := strings.CutPrefix(upper, prefix); ok && (prefix != "K" || len(rest) > 1 && name[1] == upper[1]) {
			if key, ok := lookUpKeypadKey(rest, mods); ok {
				return key, true
			}
		}
	}
	return Key{}, false
}

// parseCaretSequence reads one or more control keys in caret notation: ^C, or ^X^S.
func parseCaretSequence(token string) (keys []Key, ok bool) {
	for ; len(token) >= 2 && token[0] == '^'; token = token[2:] {
		character := rune(token[1])
		if (character < '?' || character > '_') && (character < 'a' || character > 'z') {
			return nil, false
		}
		keys = append(keys, newCharacterKey(character, ctrl))
	}
	return keys, token == "" && keys != nil
}

// The patterns are compiled on first use, to keep package initialisation free of work.
var (
	// vimKeyPattern matches <Name> or <C-x>, with the backslash that a Vim string has before it.
	vimKeyPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\\?<((?:\pL-)+(?:[\w-]{2,}|.)|\pL[\w+-]+)>`)
	})
	keyNamePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:` +
			`(?:[CMSAD]|Ctrl|CTRL|Alt|ALT|Shift|Meta)-.+|\^(?:.|[A-Z\[].*)|0x[[:xdigit:]]{1,2}|` + // unknown chords, tmux's codes
			`F\d+|(?:KEY_|KP|Numpad).+|Key[A-Z]|Digit\d|` +
			`k(?:UP|DN|LFT|RIT|HOM|END|NXT|PRV|DC|IC)\d?|k(?:cu[udfb]1|[di]ch1|f\d+|cbt|home|ent|[np]p|bs)|` + // terminfo
			`(?:Caps|Num|Scroll)_?Lock|PrintScreen|(?:Mouse(?:Down|Up|Drag)|Wheel(?:Up|Down))\w*` +
			`)$`)
	})
)

// cutVimKey splits text around its first key in angle brackets. The name is empty if there is none.
func cutVimKey(text string) (before, name, after string) {
	if strings.Contains(text, "<") {
		if match := vimKeyPattern().FindStringSubmatchIndex(text); match != nil {
			return text[:match[0]], text[match[2]:match[3]], text[match[1]:]
		}
	}
	return text, "", ""
}

// parseVimSequence reads text with keys in angle brackets, such as :wq<CR>.
func parseVimSequence(token string) (keys []Key, err error) {
	for token != "" {
		before, name, after := cutVimKey(token)
		if keys, token = appendTyped(keys, before), after; name == "" {
			break
		}
		key, ok := lookUpVimKey(name)
		if !ok {
			return nil, newUnknownKeyError("<" + name + ">")
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func lookUpVimKey(name string) (Key, bool) {
	var mods modifiers
	for ; len(name) > 2 && name[1] == '-'; name = name[2:] {
		index := strings.Index("SMACDT", strings.ToUpper(name[:1]))
		if index < 0 {
			return Key{}, false
		}
		mods |= [...]modifiers{shift, alt, alt, ctrl, super, meta}[index]
	}
	if key, ok := lookUp(name, mods); ok {
		return key, true
	}
	if rest, ok := strings.CutPrefix(strings.ToLower(name), "k"); ok {
		return lookUpKeypadKey(rest, mods)
	}
	return lookUpAlias(abbreviations+" "+bracketedNames, name, mods)
}

// hasKeyNameForm reports whether a token that names no supported key is clearly meant as one.
func hasKeyNameForm(token string) bool { return keyNamePattern().MatchString(token) }

func newUnknownKeyError(token string) error {
	return fmt.Errorf("invalid key: %s; expected one key such as Enter, Ctrl+C, F5 or KPEnter. To send those letters, use type", token)
}
