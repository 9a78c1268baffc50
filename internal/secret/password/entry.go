package password

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
)

const (
	// MinLength keeps an answer such as "y" from masking every y.
	MinLength      = 4
	maxEntryBytes  = 64 << 10
	maskCharacters = "*•●∙·▪◦"
)

// entry is a run of text, up to a key such as Enter or Tab.
type entry struct {
	text         []byte          // with its corrections made
	baseline     emulator.Screen // after the last change that was not a mask
	prompt       promptKind      // of that screen
	unechoedKeys []rune          // the keys since then
	hasResponse  bool            // there has been such a change since the last key
	maskCount    int             // in the run that the keys have drawn
	ended        bool
	entered      bool // by an Enter of its own, so the program had the chance to echo the text
	echoed       bool // it was on the screen when it ended, so any mask is part of the response
}

// newEntry starts an entry on a snapshot of the screen.
func newEntry(screen emulator.Screen) entry {
	return entry{baseline: screen, prompt: classifyPrompt(screen)}
}

// addKey takes a character, or a key that erases.
func (e *entry) addKey(c rune) {
	if e.text, e.hasResponse = applyEdit(e.text, c), false; !keys.IsErase(c) && len(e.unechoedKeys) < maxEntryBytes {
		e.unechoedKeys = append(e.unechoedKeys, c)
	}
}

// end marks the text as complete. The mask may still have to be drawn.
func (e *entry) end() {
	if !e.ended {
		e.ended, e.echoed = true, e.showsText(e.text)
	}
}

// hasUnmaskedResponse reports whether the program has drawn something other than a mask for the keys.
func (e *entry) hasUnmaskedResponse() bool { return e.hasResponse && e.maskCount == 0 }

// isSuspected reports whether there is any evidence of a password yet.
func (e *entry) isSuspected() bool { return e.prompt == passwordPrompt || e.maskCount > 0 }

// isPassword classifies the entry by the screens observed so far.
func (e *entry) isPassword() bool {
	return e.maskCount >= MinLength || e.isUnechoed() && (e.prompt == passwordPrompt || e.entered)
}

// isUnechoed reports whether enough text was typed at a prompt without any response.
func (e *entry) isUnechoed() bool {
	return e.prompt != noPrompt && len(e.unechoedKeys) >= MinLength && !isOnlyMovement(string(e.unechoedKeys))
}

// isOnlyMovement reports whether typed is only vi's movement keys, which do nothing at the end of a list.
func isOnlyMovement(typed string) bool { return strings.Trim(typed, "hjkl") == "" }

// isAwaitingEcho reports whether a late echo could change the classification.
func (e *entry) isAwaitingEcho() bool {
	return !e.ended && len(e.text) >= MinLength && e.maskCount < MinLength && !isOnlyMovement(string(e.text)) && !e.showsText(e.text[len(e.text)-MinLength:])
}

// showsText reports whether the program's response to the keys contains text.
func (e *entry) showsText(text []byte) bool {
	trimmed := strings.TrimSpace(string(text))
	return e.hasUnmaskedResponse() && hasMatchingRow(e.baseline, func(row string) bool { return strings.Contains(row, trimmed) })
}

// observeScreen updates the entry from the current screen. The text is kept after
// a change, since the program may still be drawing its response to earlier keys.
func (e *entry) observeScreen(term emulator.Emulator) {
	if e.maskCount >= MinLength || e.echoed || e.baseline.State().Feeds == term.State().Feeds {
		return
	}
	screen := term.Snapshot()
	if e.maskCount = e.measureMaskRun(screen); e.maskCount == 0 && !e.ended && !e.isUnresponsive(screen) {
		e.baseline, e.prompt, e.unechoedKeys, e.hasResponse = screen, classifyPrompt(screen), e.unechoedKeys[:0], true
	}
}

func (e *entry) isUnresponsive(screen emulator.Screen) bool {
	oldCursor, now := e.baseline.State().Cursor, screen.State().Cursor
	switch {
	case !oldCursor.Visible:
		widths := countChangedCells(e.baseline, screen)
		return !now.Visible && (len(widths) == 0 || slices.Equal(widths, []int{1})) // a drawn cursor may blink
	case now.X == oldCursor.X && now.Y == oldCursor.Y && getPromptText(screen) == getPromptText(e.baseline):
		return true
	}
	// A program that reads a fixed number of keys goes on without an Enter.
	if oldCursor.X == 0 || !e.isPassword() {
		return false
	}
	y, ok := findScrolledRow(e.baseline, oldCursor.Y, screen)
	if !ok || getTextBefore(screen, oldCursor.X, y) != getTextBefore(e.baseline, oldCursor.X, oldCursor.Y) {
		return true // the prompt has gone, and nothing says that the keys were shown
	}
	drawnText := strings.TrimSpace(getTextFrom(screen, oldCursor.X, y))
	return drawnText == "" || !strings.Contains(string(e.text), drawnText) && !strings.HasPrefix(drawnText, string(e.unechoedKeys[0]))
}

// measureMaskRun returns the length of a run of mask characters that the keys could
// have drawn: one that was not typed, and has grown by no more than the text.
func (e *entry) measureMaskRun(screen emulator.Screen) int {
	for oldY := range e.baseline.State().Rows {
		y, ok := findScrolledRow(e.baseline, oldY, screen)
		if !ok || screen.Row(y) == e.baseline.Row(oldY) {
			continue
		}
		label, run := findLongestMaskRun(getRowText(screen, y))
		if run == "" || strings.Contains(string(e.text), run) || e.isCursorElsewhere(screen, y) {
			continue
		}
		_, oldRun := findLongestMaskRun(getRowText(e.baseline, oldY))
		n := utf8.RuneCountInString(run)
		if grown := n - utf8.RuneCountInString(oldRun); grown > 0 && grown <= len(e.text) && e.isField(label, n, oldY, screen) {
			return n
		}
	}
	return 0
}

// isCursorElsewhere reports whether the cursor shows that the keys do not go to the
// masks in row y, as with the asterisk by which an editor marks a modified file.
func (e *entry) isCursorElsewhere(screen emulator.Screen, y int) bool {
	oldCursor, now := e.baseline.State().Cursor, screen.State().Cursor
	if !now.Visible {
		return false
	}
	if now.Y == y {
		isMask := func(x int) bool { return strings.IndexAny(getTextFrom(screen, x, y), maskCharacters) == 0 }
		return now.X > 0 && (!isMask(now.X-1) || isMask(now.X))
	}
	row, _ := findScrolledRow(e.baseline, oldCursor.Y, screen)
	return oldCursor.Visible && now.Y == row && now.X > oldCursor.X
}

// isField distinguishes a field's masks from text that was printed, or has scrolled, into its row.
func (e *entry) isField(label string, masks, oldY int, screen emulator.Screen) bool {
	words := strings.TrimFunc(label, func(c rune) bool { return !isAlphanumeric(c) }) // a border may change with the focus
	switch cursor := e.baseline.State().Cursor; {
	case words != "":
		return mentionsSecret(words) && masks == utf8.RuneCount(e.text) || strings.Contains(getRowText(e.baseline, oldY), words)
	case cursor.Visible:
		return oldY == cursor.Y && (cursor.X > 0 || screen.State().Cursor.Y == oldY && screen.State().Cursor.X > 0)
	}
	return strings.TrimSpace(label) != "" || !e.ended && len(countChangedCells(e.baseline, screen)) <= 2
}
