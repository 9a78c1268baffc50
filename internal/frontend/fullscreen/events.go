package fullscreen

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/protocol"
)

// Event is a key press or a click.
type Event struct {
	// Key is a printable character, a name such as Enter, Up or Ctrl+C, or Click.
	Key      string
	Position protocol.Position // of a click
}

// Click is the Key of a press of the left mouse button.
const Click = "Click"

// IsCharacter reports whether the event is a printable character.
func (e Event) IsCharacter() bool { return utf8.RuneCountInString(e.Key) == 1 }

// appendEvents decodes input, and returns an incomplete sequence at its end.
// An ESC that no [ or O follows is the Escape key.
func appendEvents(events []Event, input string) (_ []Event, incomplete string) {
	for input != "" {
		character, length := utf8.DecodeRuneInString(input)
		event := Event{Key: map[rune]string{'\r': "Enter", '\n': "Enter", '\t': "Tab", '\b': "Backspace", 0x7f: "Backspace", 0x1b: "Escape"}[character]}
		switch {
		case !utf8.FullRuneInString(input):
			return events, input
		case strings.HasPrefix(input, "\x1b[") || strings.HasPrefix(input, "\x1bO"):
			finalIndex := strings.IndexFunc(input[2:], func(r rune) bool { return r >= '@' })
			if finalIndex < 0 {
				return events, input
			}
			length = 2 + finalIndex + 1
			event = decodeSequence(input[2:length])
		case event.Key != "":
		case character < ' ':
			event.Key = "Ctrl+" + string('@'+character)
		case !unicode.IsControl(character):
			event.Key = string(character)
		}
		if input = input[length:]; event.Key != "" {
			events = append(events, event)
		}
	}
	return events, ""
}

// decodeSequence takes the bytes that follow CSI or SS3.
func decodeSequence(sequence string) Event {
	var x, y int
	if _, err := fmt.Sscanf(sequence, "<0;%d;%dM", &x, &y); err == nil {
		return Event{Click, protocol.Position{Column: x - 1, Row: y - 1}}
	}
	return Event{Key: map[string]string{
		"A": "Up", "B": "Down", "C": "Right", "D": "Left", "H": "Home", "F": "End", "1~": "Home", "4~": "End", "3~": "Delete", "5~": "PageUp", "6~": "PageDown",
	}[sequence]}
}

// GetDirection returns the movement for an arrow key or for h, j, k or l.
func (e Event) GetDirection() (dx, dy int) {
	switch e.Key {
	case "Left", "h":
		return -1, 0
	case "Right", "l":
		return 1, 0
	case "Up", "k":
		return 0, -1
	case "Down", "j":
		return 0, 1
	}
	return 0, 0
}
