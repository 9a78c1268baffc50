package cassette

import (
	"maps"
	"slices"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/secret/password"
	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/internal/secret/repaint"
	"tuitest.example/tui-test/internal/sys/pty"
)

// secrets keeps passwords out of a cassette. It follows the screen, since that
// is where a prompt or a mask shows.
type secrets struct {
	size      Terminal // at the start
	term      emulator.Emulator
	passwords password.Watcher[int] // by the index of the event
	redactor  *redact.Redactor
}

func newSecrets(t Terminal) *secrets {
	s := &secrets{size: t, term: native.New(emulator.Config{Cols: t.Cols, Rows: t.Rows})}
	s.passwords.OnPassword = func(text string) { s.redactor = s.redactor.With(text).Strict() }
	return s
}

// maskCommand masks the credentials in a command's arguments and variables, there and in all later events.
func (s *secrets) maskCommand(command *Command) *Command {
	var env []string
	for name, value := range command.Env {
		env = append(env, name+"="+value)
	}
	for _, credential := range redact.FindSpawnCredentials(append([]string{command.File}, command.Args...), env) {
		s.passwords.OnPassword(credential)
	}
	masked, redactor := *command, s.redactor.Moderate()
	masked.Args, masked.Env = slices.Clone(command.Args), maps.Clone(command.Env)
	for i, argument := range masked.Args {
		masked.Args[i] = redactor.String(argument)
	}
	for name, value := range masked.Env {
		masked.Env[name] = redactor.String(value)
	}
	return &masked
}

// observeEvent processes an event, and returns false if it is already known to be secret.
func (s *secrets) observeEvent(e Event, index int, child *pty.PTY) bool {
	switch e.Type {
	case Output:
		s.term.Feed(e.Data)
		s.term.TakeReplies() // the real terminal answers
		if s.passwords.HasEndedEntry() {
			s.passwords.ObserveScreen(s.term)
		}
	case Resize:
		s.term.Resize(e.Cols, e.Rows)
	case Input:
		s.passwords.ObserveScreen(s.term)
		if line := child.Line(); line.Canonical {
			return !s.passwords.NoteLineInput(e.Data, line.Echo)
		}
		s.passwords.NoteKeys(e.Data, index, s.term.Snapshot(), true)
	case Exit:
		s.passwords.ObserveScreen(s.term)
		s.passwords.NoteOrdinaryInput() // which ends one that had no Enter
	}
	return true
}

// redactEvents returns the events without the input that typed a password, and with its text masked in the rest.
func (s *secrets) redactEvents(events []Event) []Event {
	events = slices.Clone(events)
	for _, typed := range s.passwords.ListTypings() {
		for i := typed.From; i <= typed.To && i < len(events); i++ {
			if events[i].Type == Input {
				events[i].Data = nil
			}
		}
	}
	if s.redactor != nil {
		maskInput(events, s.redactor)
		repaintOutput(events, s.size, s.redactor)
	}
	return slices.DeleteFunc(events, func(e Event) bool { return (e.Type == Input || e.Type == Output) && len(e.Data) == 0 })
}

// maskInput moves what may be the start of a secret to the next input event.
func maskInput(events []Event, redactor *redact.Redactor) {
	pending := new(Event)
	for i := range events {
		if events[i].Type != Input {
			continue
		}
		if redactor.EndsInPartialSecret(pending.Data) {
			events[i].Data, pending.Data = slices.Concat(pending.Data, events[i].Data), nil
		}
		pending.Data, pending = []byte(redactor.String(string(pending.Data))), &events[i]
	}
	pending.Data = []byte(redactor.String(string(pending.Data)))
}

// repaintOutput replaces the output with masked screens, from the first event that shows a secret.
func repaintOutput(events []Event, size Terminal, redactor *redact.Redactor) {
	const scrollback = 32 << 10 // one event has at most this many line feeds
	screen := native.New(emulator.Config{Cols: size.Cols, Rows: size.Rows, Scrollback: scrollback, Palette: emulator.DefaultPalette()})
	var painter *repaint.Painter
	for i := range events {
		switch e := &events[i]; e.Type {
		case Output:
			state, palette, text := screen.State(), *screen.Palette(), string(e.Data)
			screen.Feed(e.Data)
			screen.TakeReplies()
			if painter == nil && (redactor.URI(text) != text || redactor.IsOnScreen(screen, int(screen.State().Scrolled-state.Scrolled)+1)) {
				painter = repaint.NewPainter(state, &palette, scrollback)
			}
			if painter != nil {
				e.Data, redactor = painter.AppendFrame(nil, screen, redactor)
			}
		case Resize:
			if screen.Resize(e.Cols, e.Rows); painter != nil {
				painter.NoteResize(screen.State())
			}
		}
	}
}
