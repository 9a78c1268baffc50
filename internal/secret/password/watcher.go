// Package password detects passwords in terminal input: a line that is read
// without an echo, and keys that are echoed as a mask or not at all. It masks nothing itself.
package password

import (
	"slices"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
)

// Every password that is masked slows all later output.
const (
	maxMaskedBytes = 1024
	maxMaskedCount = 256
)

// Typing is the interval in which a password was typed key by key. T is the caller's measure of time.
type Typing[T any] struct {
	From, To T
	Enter    bool
	Masked   string // its text, if that was passed to OnPassword
}

// Watcher observes one terminal's input. It is not safe for concurrent use.
type Watcher[T any] struct {
	// OnPassword receives each password that should be masked wherever it appears.
	OnPassword func(text string)
	// MaxTypings bounds the earlier passwords that ListTypings returns, unless it is 0.
	MaxTypings int

	line    []byte // that the kernel is buffering without an echo
	entry   *entry // that the program is reading key by key
	typing  Typing[T]
	typings []Typing[T]
	masked  []string
}

// NoteLineInput takes input for a terminal in line mode, and reports whether it
// is secret, which it is without echo. It edits the line as the kernel does.
func (w *Watcher[T]) NoteLineInput(p []byte, echo bool) (isSecret bool) {
	if echo {
		w.NoteOrdinaryInput()
		return false
	}
	w.dropEntry()
	for _, c := range string(p) {
		switch c {
		case '\r', '\n':
			w.reportPassword(string(w.line))
			w.line = nil
		case ansi.ETX:
			w.line = nil
		default:
			w.line = applyEdit(w.line, c)
		}
	}
	return true
}

// NoteOrdinaryInput takes input that cannot be a password.
func (w *Watcher[T]) NoteOrdinaryInput() {
	w.dropEntry()
	w.line = nil
}

// NoteKeys takes input for a program that reads key by key, and a snapshot of the
// screen that it was sent to. first is false if p continues the previous input.
// It reports whether there is any evidence of a password yet.
func (w *Watcher[T]) NoteKeys(p []byte, at T, screen emulator.Screen, first bool) (isSuspected bool) {
	if w.line = nil; first && w.entry != nil && w.entry.hasUnmaskedResponse() && startsWithText(p) {
		w.dropEntry()
	}
	getNewEntry := sync.OnceValue(func() entry { return newEntry(screen) }) // a paste has many lines, and one screen
	hasText := false
	for c, isText := range keys.Decode(p) {
		switch open := w.entry != nil && !w.entry.ended; {
		case isText:
			if !open {
				w.entry, w.typing = new(getNewEntry()), Typing[T]{From: at}
			}
			hasText = true
			w.entry.addKey(c)
			w.typing.To, isSuspected = at, isSuspected || w.IsSuspected()
		case open:
			if c == '\r' || c == '\n' {
				w.typing.To, w.typing.Enter, w.entry.entered = at, true, !hasText
			}
			w.endEntry()
		}
	}
	return isSuspected
}

// ObserveScreen reads the program's response to the keys. Call it before any input.
func (w *Watcher[T]) ObserveScreen(term emulator.Emulator) {
	if e := w.entry; e != nil {
		if e.observeScreen(term); e.ended {
			w.endEntry()
		}
	}
}

// HasOpenEntry reports whether any keys have yet to be classified.
func (w *Watcher[T]) HasOpenEntry() bool { return w.entry != nil }

// HasEndedEntry reports whether the last keys have been ended, as by Enter, and may yet be drawn as a mask.
func (w *Watcher[T]) HasEndedEntry() bool { return w.entry != nil && w.entry.ended }

// IsUndecided reports whether the program has yet to respond to the last keys, as it may with a mask.
func (w *Watcher[T]) IsUndecided() bool {
	return w.entry != nil && !w.entry.hasUnmaskedResponse() && !w.entry.echoed && !w.entry.isPassword()
}

// IsSuspected reports whether there is any evidence that the last keys are a password.
func (w *Watcher[T]) IsSuspected() bool { return w.entry != nil && w.entry.isSuspected() }

// IsUnechoed reports whether Enter would make the last keys a password.
func (w *Watcher[T]) IsUnechoed() bool { return w.entry != nil && w.entry.isUnechoed() }

// IsAwaitingEcho reports whether a late echo could change the classification of the last keys.
func (w *Watcher[T]) IsAwaitingEcho() bool { return w.entry != nil && w.entry.isAwaitingEcho() }

// GetLastKeyTime returns when the last key was typed.
func (w *Watcher[T]) GetLastKeyTime() T { return w.typing.To }

// ListTypings returns the passwords that were typed key by key, including an unfinished one.
func (w *Watcher[T]) ListTypings() []Typing[T] {
	if w.entry != nil && w.entry.isPassword() {
		return append(slices.Clip(w.typings), w.typing)
	}
	return w.typings
}

// endEntry keeps an entry that is not a password so far, since its mask may be late.
func (w *Watcher[T]) endEntry() {
	if w.entry.end(); !w.entry.isPassword() {
		return
	}
	// At other prompts the program may only be stuck, and masking the text would obscure that failure.
	isCertain := w.entry.maskCount >= MinLength || w.entry.prompt >= questionPrompt
	if text := string(w.entry.text); isCertain && w.reportPassword(text) {
		w.typing.Masked = text
	}
	if w.MaxTypings > 0 {
		w.typings = w.typings[max(len(w.typings)-w.MaxTypings, 0):]
	}
	w.typings, w.entry = append(w.typings, w.typing), nil
}

func (w *Watcher[T]) dropEntry() {
	if w.entry != nil {
		w.endEntry()
		w.entry = nil
	}
}

func (w *Watcher[T]) reportPassword(text string) bool {
	if !slices.Contains(w.masked, text) {
		if len(text) < MinLength || len(text) > maxMaskedBytes || len(w.masked) == maxMaskedCount {
			return false
		}
		w.masked = append(w.masked, text)
		w.OnPassword(text)
	}
	return true
}
