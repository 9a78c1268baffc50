package keys

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/sys/suggest"
)

// namedKeys lists each key's name, then its other spellings.
var namedKeys = [...]struct {
	names string
	key   Key
}{
	{"Enter Return", Key{code: enter}},
	{"Escape Esc", Key{code: escape}},
	{"Tab", Key{code: tab}},
	{"BackTab BTab", Key{code: tab, mods: shift}},
	{"Backspace BSpace", Key{code: backspace}},
	{"Space", Key{code: ' '}},
	{"Up ArrowUp UpArrow", Key{code: 1, final: 'A'}},
	{"Down ArrowDown DownArrow", Key{code: 1, final: 'B'}},
	{"Right ArrowRight RightArrow", Key{code: 1, final: 'C'}},
	{"Left ArrowLeft LeftArrow", Key{code: 1, final: 'D'}},
	{"Home", Key{code: 1, final: 'H'}},
	{"End", Key{code: 1, final: 'F'}},
	{"Insert Ins", Key{code: 2, final: '~'}},
	{"Delete Del", Key{code: 3, final: '~'}},
	{"PageUp PgUp PPage Page_Up Page-Up", Key{code: 5, final: '~'}},
	{"PageDown PgDn PgDown NPage Page_Down Page-Down", Key{code: 6, final: '~'}},
}

const functionKeys = 24

// ParseKeys reads tokens such as Enter, Ctrl+C, ctrl-c, C-x, ^C, <CR>, KEY_UP and
// q. Any other word gives a key for each of its characters, unless it has the
// form of a key name or is a capitalised misspelling of one.
func ParseKeys(tokens []string) ([]Key, error) {
	var keys []Key
	for _, token := range tokens {
		parsed, err := parseToken(token)
		if err != nil {
			return nil, err
		}
		keys = append(keys, parsed...)
	}
	return keys, nil
}

func parseToken(token string) ([]Key, error) {
	if keys, ok := parseCaretSequence(token); ok {
		return keys, nil
	}
	if _, name, _ := cutVimKey(token); name != "" {
		return parseVimSequence(token)
	}
	switch key, ok, err := parseKey(token); {
	case err != nil:
		return nil, err
	case ok:
		return []Key{key}, nil
	case hasKeyNameForm(token):
		return nil, newUnknownKeyError(token)
	}
	return appendTyped(nil, token), nil
}

// parseKey reports false for a word to be typed.
func parseKey(token string) (Key, bool, error) {
	if key, ok := lookUp(token, 0); ok {
		return key, true, nil
	}
	if strings.Contains(token, "+") {
		key, err := parseChord(token)
		return key, err == nil, err
	}
	mods, name := cutDashedModifiers(token)
	if key, ok := lookUp(name, mods); ok {
		return key, true, nil
	}
	first, _ := utf8.DecodeRuneInString(token)
	if near := findNearestName(name); near != "" && (mods != 0 || unicode.IsUpper(first)) {
		return Key{}, false, fmt.Errorf("invalid key: %s; did you mean %s? To send those letters, use type",
			token, strings.TrimSuffix(token, name)+near)
	}
	return Key{}, false, nil
}

func parseChord(token string) (Key, error) {
	parts := strings.Split(token, "+")
	name := parts[len(parts)-1]
	if name == "" {
		return Key{}, fmt.Errorf("invalid key: %s; a key must follow the +, and after a modifier the plus key is Plus", token)
	}
	var mods modifiers
	for _, part := range parts[:len(parts)-1] {
		mod := lookUpModifier(part)
		if mod == 0 {
			return Key{}, fmt.Errorf("unknown modifier: %s; use Ctrl, Alt, Shift, Super, Hyper or Meta, or send text with type", part)
		}
		mods |= mod
	}
	if key, ok := lookUp(name, mods); ok {
		return key, nil
	}
	if near := findNearestName(name); near != "" {
		return Key{}, fmt.Errorf("invalid key: %s; did you mean %s?", token, strings.TrimSuffix(token, name)+near)
	}
	return Key{}, fmt.Errorf("invalid key: %s; a modifier takes one character, or a name such as Enter, Up or F5", token)
}

// cutDashedModifiers reads the modifiers of ctrl-alt-x, or of C-M-x, where M
// is Alt as in Emacs and tmux.
func cutDashedModifiers(token string) (mods modifiers, rest string) {
	for {
		prefix, rest, _ := strings.Cut(token, "-")
		mod := lookUpModifier(prefix)
		switch strings.ToLower(prefix) {
		case "c":
			mod = ctrl
		case "m":
			mod = alt
		case "s":
			mod = shift
		}
		if mod == 0 || rest == "" {
			return mods, token
		}
		mods, token = mods|mod, rest
	}
}

func lookUpModifier(name string) modifiers {
	switch strings.ToLower(name) {
	case "ctrl", "control":
		return ctrl
	case "alt", "option":
		return alt
	case "shift":
		return shift
	case "super", "command", "cmd", "win", "windows":
		return super
	case "hyper":
		return hyper
	case "meta":
		return meta
	}
	return 0
}

// lookUp finds the key for a name or a single character.
func lookUp(name string, mods modifiers) (Key, bool) {
	if mods != 0 && strings.EqualFold(name, "Plus") {
		name = "+"
	}
	if c, size := utf8.DecodeRuneInString(name); size == len(name) && utf8.ValidString(name) && name != "" {
		return newCharacterKey(c, mods), true
	}
	for _, named := range namedKeys {
		for spelling := range strings.FieldsSeq(named.names) {
			if strings.EqualFold(name, spelling) {
				named.key.mods |= mods
				return named.key, true
			}
		}
	}
	for n := 1; n <= functionKeys; n++ {
		if strings.EqualFold(name, "F"+strconv.Itoa(n)) {
			key := newFunctionKey(n)
			key.mods = mods
			return key, true
		}
	}
	return lookUpForeignName(name, mods)
}

func newFunctionKey(n int) Key {
	switch {
	case n <= 4:
		return Key{code: 1, final: 'P' + byte(n-1)}
	case n <= 12:
		return Key{code: [...]rune{15, 17, 18, 19, 20, 21, 23, 24}[n-5], final: '~'}
	}
	return Key{code: f13 + rune(n-13), final: 'u'}
}

// newCharacterKey finds the key that types c. On its own, A or ! implies Shift;
// with a modifier it does not, so Ctrl+C is Ctrl+c.
func newCharacterKey(c rune, mods modifiers) Key {
	plain := getUnshifted(c)
	switch {
	case unicode.IsControl(c) && c != enter && c != tab && c != escape && c != backspace:
		return Key{raw: string(c)}
	case plain == c:
	case mods&^(shift|alt) == 0:
		mods |= shift
	case mods&shift == 0 && !unicode.IsLetter(c):
		plain = c
	}
	return Key{code: plain, mods: mods}
}

func appendTyped(keys []Key, word string) []Key {
	for _, piece := range TextKeys(word) {
		if len(piece) > 1 && piece[0] == escape || !utf8.ValidString(piece) {
			keys = append(keys, Key{raw: piece})
			continue
		}
		for _, c := range piece {
			keys = append(keys, newCharacterKey(c, 0))
		}
	}
	return keys
}

// findNearestName returns the key name within one edit of word, or two if word
// is long. The first letter must match: typos there are rare, and words such
// as Light and Some would be taken for Right and Home.
func findNearestName(word string) string {
	const minLength, twoEditLength, maxLength = 4, 8, 12
	if len(word) < minLength || len(word) > maxLength {
		return ""
	}
	var candidates []string
	for _, named := range namedKeys {
		for name := range strings.FieldsSeq(named.names) {
			if len(name) >= minLength && strings.EqualFold(name[:1], word[:1]) {
				candidates = append(candidates, name)
			}
		}
	}
	return suggest.FindWithin(word, candidates, 1+len(word)/twoEditLength)
}
