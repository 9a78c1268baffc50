// Package secret holds the values that a session must mask. Its subpackages
// detect passwords and do the masking. Matching always uses the real screen.
package secret

import (
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/protocol"
)

// Store is one session's secrets. A nil Redactor masks nothing.
type Store struct {
	// Declared masks what the caller named as secret. It is lenient, and applies to replies.
	Declared *redact.Redactor
	// Stored also masks detected passwords. It is strict, and applies to recordings, images, logs, the journal and errors.
	Stored *redact.Redactor
}

// Declare adds a value that the caller named as secret.
func (s *Store) Declare(value string) {
	s.Declared = s.Declared.With(value)
	s.AddPassword(value)
}

// AddPassword adds a detected password.
func (s *Store) AddPassword(value string) { s.Stored = s.Stored.With(value).Strict() }

// Extend declares values and patterns. After an error, which is an invalid pattern, s is unchanged.
func (s *Store) Extend(values, patterns []string) error {
	declared, err := s.Declared.Extend(values, patterns)
	if err != nil {
		return err
	}
	stored, err := s.Stored.Extend(values, patterns)
	s.Declared, s.Stored = declared, stored.Strict()
	return err
}

// Inherit returns the same secrets for a new terminal.
func (s *Store) Inherit() Store { return Store{s.Declared, s.Stored.WithoutTypings()} }

// MaskText masks a message or an argument. Unlike Stored, it keeps ordinary words.
func (s *Store) MaskText(text string) string { return s.Stored.Moderate().String(text) }

// MaskSnapshot returns the view of screen that a snapshot file may hold.
func (s *Store) MaskSnapshot(screen emulator.Screen) emulator.Screen {
	return s.Stored.Moderate().ForSnapshots().Screen(screen)
}

// MaskError masks every text of e in place.
func (s *Store) MaskError(e *protocol.Error) {
	if s.Stored == nil {
		return
	}
	texts := []*string{&e.Message, &e.Screen}
	addAll := func(list []string) {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, hint := range e.Hints {
		addAll(hint.Params)
	}
	if d := e.Details; d != nil {
		texts = append(texts, &d.Summary)
		addAll(d.Notes)
		if d.Locator != nil {
			addAll(d.Locator.Selectors)
		}
		if d.Comparison != nil {
			texts = append(texts, &d.Comparison.Expected, &d.Comparison.Actual)
		}
	}
	for _, text := range texts {
		*text = s.MaskText(*text)
	}
}

// MaskJSON masks every string in a decoded JSON value, in place where it can.
func (s *Store) MaskJSON(value any) any {
	switch v := value.(type) {
	case string:
		return s.MaskText(v)
	case []any:
		for i := range v {
			v[i] = s.MaskJSON(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = s.MaskJSON(v[key])
		}
	}
	return value
}
