package explore

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/protocol"
)

func TestFindHints(t *testing.T) {
	for screenText, expected := range map[string]string{
		"a add  d delete  enter open":       "a d Enter",
		"[A]dd  (y/n)  x:remove":            "A a y n x",
		"^G Help  M-U Undo  ctrl+s save":    "Ctrl+g Alt+u Ctrl+s",
		"F1Help  F10Quit":                   "F1 F10",
		"│↑/↓ move│ <esc> back  shift+tab ": "Up Down Escape Shift+Tab",
		"> Buy milk | q - quit | * starred": "q",
		"nothing that names any control":    "",
	} {
		var keys []string
		for _, h := range findHints(screenText) {
			keys = append(keys, h.key)
		}
		if actual := strings.Join(keys, " "); actual != expected {
			t.Errorf("%q: expected %q, got %q", screenText, expected, actual)
		}
	}
}

func TestStatesIgnoreClocksAndTypedText(t *testing.T) {
	actions, err := newCatalog(&protocol.ExploreArgs{})
	if err != nil {
		t.Fatal(err)
	}
	m, typedWords := newModel(actions), wordSet{}
	findStateAfter := func(a action, screenText string) *state {
		m.addTypedWords(typedWords, a, screenText)
		return m.findState(&protocol.Observation{Text: screenText}, typedWords)
	}
	form := findStateAfter(newKeyAction("Enter"), "12:00 Name:\nesc cancel")
	if findStateAfter(action{kind: typeAction, value: "Zed two"}, "12:01 Name: Zed two\nesc cancel") != form ||
		findStateAfter(newKeyAction("s"), "12:02 Name: Zed twos\nesc cancel") != form {
		t.Error("the clock or typed text made a new state")
	}
	if findStateAfter(newKeyAction("Escape"), "12:02 Contacts\nq quit").screen == form.screen {
		t.Error("another page is the same screen")
	}
}
