package debugger

import (
	"slices"

	"tuitest.example/tui-test/internal/frontend/fullscreen"
)

// lineEditor holds the text on each side of the cursor, and has readline's basic keys.
type lineEditor struct{ before, after []rune }

func (e *lineEditor) getText() string { return string(e.before) + string(e.after) }

func (e *lineEditor) moveCursor(index int) {
	text := slices.Concat(e.before, e.after)
	index = max(min(index, len(text)), 0)
	e.before, e.after = slices.Clip(text[:index]), text[index:]
}

func (e *lineEditor) handleEvent(event fullscreen.Event) {
	switch index := len(e.before); event.Key {
	case "Left", "Ctrl+B":
		e.moveCursor(index - 1)
	case "Right", "Ctrl+F":
		e.moveCursor(index + 1)
	case "Home", "Ctrl+A":
		e.moveCursor(0)
	case "End", "Ctrl+E":
		e.moveCursor(index + len(e.after))
	case "Backspace":
		e.before = e.before[:max(index-1, 0)]
	case "Delete", "Ctrl+D":
		e.after = e.after[min(len(e.after), 1):]
	case "Ctrl+U":
		e.before = nil
	case "Ctrl+K":
		e.after = nil
	case "Ctrl+W":
		for index > 0 && e.before[index-1] == ' ' {
			index--
		}
		for index > 0 && e.before[index-1] != ' ' {
			index--
		}
		e.before = e.before[:index]
	default:
		if event.IsCharacter() {
			e.before = append(e.before, []rune(event.Key)...)
		}
	}
}
