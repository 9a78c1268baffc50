package explore

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// hint is a key that the screen names.
type hint struct {
	key string
	// isLabelled means that a description follows it, so it is unlikely to be data.
	isLabelled bool
	label      string // the first word of that description, in lower case
}

func (h hint) isExit() bool {
	return h.label == "quit" || h.label == "exit" || h.key == "Ctrl+c" || h.key == "Ctrl+q"
}

// isShortcut reports whether a letter has a function, as it cannot have in a text field.
func (h hint) isShortcut() bool { return h.isLabelled && len(h.key) == 1 && isLetter(rune(h.key[0])) }

const maxHintCount = 40

// findHints recognises forms such as "q quit", "[a]dd", "(y/n)", "d:delete", "^X", "ctrl+s", "F2Setup" and "↑/↓".
func findHints(screenText string) (hints []hint) {
	addHint := func(key, label string, isLabelled bool) {
		if index := slices.IndexFunc(hints, func(h hint) bool { return h.key == key }); index >= 0 {
			hints[index].isLabelled = hints[index].isLabelled || isLabelled
		} else if len(hints) < maxHintCount {
			hints = append(hints, hint{key, isLabelled, strings.ToLower(label)})
		}
	}
	for _, line := range slices.Backward(strings.Split(screenText, "\n")) { // most hints are in the footer
		fields := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || '─' <= r && r <= '▟' })
		// These are markers and separators more often than keys.
		fields = slices.DeleteFunc(fields, func(field string) bool { return len(field) == 1 && strings.Contains(">*#-|:=", field) })
		for index, field := range fields {
			hasLabel := index+1 < len(fields) && len(fields[index+1]) > 1 && isLetter(rune(fields[index+1][0]))
			if index <= 1 && strings.EqualFold(field, "[x]") { // it may be a checkbox, which must not identify a screen
				addHint("x", "", false)
				continue
			}
			parts := splitHintField(field)
			label := ""
			if len(parts) > 1 && len(parts[len(parts)-1]) > 1 {
				label = parts[len(parts)-1]
			} else if hasLabel {
				label = fields[index+1]
			}
			for _, part := range parts {
				key := parseHintKey(part)
				if key == "" {
					continue
				}
				addHint(key, label, (hasLabel || len(parts) > 1) && !unicode.IsDigit(rune(key[0])))
				if len(key) == 1 && unicode.IsUpper(rune(key[0])) {
					addHint(strings.ToLower(key), label, false)
				}
			}
		}
	}
	return hints
}

func splitHintField(field string) []string {
	if len(field) == 1 {
		return []string{field}
	}
	if len(field) >= 3 && slices.Contains([]string{"[]", "()", "<>", "''"}, field[:1]+field[2:3]) {
		return []string{field[1:2], field[3:]}
	}
	if len(field) > 1 && field[1] == ':' {
		return []string{field[:1], field[2:]}
	}
	return strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune("[]()<>/|,:=.\"", r) })
}

// parseHintKey returns the name of the key that word denotes, or "".
func parseHintKey(word string) string {
	if len(word) == 1 && word[0] > ' ' && word[0] < unicode.MaxASCII {
		return word
	}
	lower := strings.ToLower(word)
	for _, modifier := range [...][2]string{
		{"^", "Ctrl+"}, {"ctrl+", "Ctrl+"}, {"ctrl-", "Ctrl+"}, {"c-", "Ctrl+"}, {"alt+", "Alt+"}, {"alt-", "Alt+"}, {"m-", "Alt+"}, {"shift+", "Shift+"},
	} {
		if rest, ok := strings.CutPrefix(lower, modifier[0]); ok {
			if key := parseHintKey(rest); len(key) > 1 || key != "" && isLetter(rune(key[0])) {
				return modifier[1] + key
			}
			return ""
		}
	}
	if digits, ok := strings.CutPrefix(strings.TrimRightFunc(lower, isLetter), "f"); ok {
		if number, err := strconv.Atoi(digits); err == nil && 1 <= number && number <= 12 {
			return "F" + strconv.Itoa(number)
		}
	}
	return parseKeyName(lower)
}

func parseKeyName(word string) string {
	for _, names := range [...][]string{
		{"Enter", "enter", "return", "⏎", "↵"}, {"Escape", "esc", "escape"}, {"Tab", "tab", "⇥"}, {"Space", "space", "␣"},
		{"Backspace", "backspace", "⌫"}, {"Delete", "del"}, {"Insert", "ins"}, {"PageUp", "pgup"}, {"PageDown", "pgdn", "pgdown"},
		{"Up", "↑", "up"}, {"Down", "↓", "down", "↑↓"}, {"Left", "←", "left"}, {"Right", "→", "right", "←→"},
	} {
		if slices.Contains(names[1:], word) {
			return names[0]
		}
	}
	return ""
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
