// Package input handles the operations that send the program keys, text, mouse
// events, sizes and signals.
package input

import (
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// modeRequestTimeout is how long a running program has to enable mouse or focus reporting.
const modeRequestTimeout = time.Second

// Type handles protocol.Type.
func Type(s *session.Session, c *session.Call, args *protocol.TypeArgs) (protocol.InputResult, error) {
	text := s.GetText(c, args)
	if err := prepareForText(s, c, args, text); err != nil {
		return protocol.InputResult{}, err
	}
	return s.SendInput(c, args.TypingOptions, func(in *session.InputSender) error { return in.TypeText(text) })
}

// Submit handles protocol.Submit.
func Submit(s *session.Session, c *session.Call, args *protocol.TypeArgs) (protocol.InputResult, error) {
	text := s.GetText(c, args)
	if line, ok := strings.CutSuffix(text, "\n"); ok { // text from a file or a pipe ends with one
		text = strings.TrimSuffix(line, "\r")
	}
	if err := prepareForText(s, c, args, text); err != nil {
		return protocol.InputResult{}, err
	}
	return s.SendInput(c, args.TypingOptions, func(in *session.InputSender) error { return in.SubmitText(text) })
}

// Paste handles protocol.Paste.
func Paste(s *session.Session, c *session.Call, args *protocol.PasteArgs) (protocol.InputResult, error) {
	text := s.GetText(c, args)
	return s.SendInput(c, protocol.TypingOptions{}, func(in *session.InputSender) error { return in.SendBytes(keys.Paste(text, in.GetModes())) })
}

// Write handles protocol.Write.
func Write(s *session.Session, c *session.Call, args *protocol.WriteArgs) (protocol.InputResult, error) {
	data := []byte(s.GetText(c, args))
	c.IsInterrupt = keys.StartsWithInterrupt(data)
	return s.SendInput(c, protocol.TypingOptions{}, func(in *session.InputSender) error { return in.WriteRaw(data) })
}

// NewKeyHandler returns the handler of the key operation for action.
func NewKeyHandler(action keys.Action) func(*session.Session, *session.Call, *protocol.KeyArgs) (protocol.InputResult, error) {
	return func(s *session.Session, c *session.Call, args *protocol.KeyArgs) (protocol.InputResult, error) {
		parsed, err := keys.ParseKeys(args.Keys)
		if err != nil || len(parsed) == 0 {
			return protocol.InputResult{}, protocol.AsUsage(err)
		}
		c.IsInterrupt = keys.StartsWithInterrupt(parsed[0].Encode(keys.Down, emulator.Modes{}))
		if action != keys.Up && string(parsed[0].Encode(keys.Down, emulator.Modes{})) == "\x1a" {
			if err := s.WaitBeforeSignal(c); err != nil {
				return protocol.InputResult{}, err
			}
			if isSuspendDiscarded(s) {
				return s.NoteUndelivered(c, "the kernel does not suspend a program that no shell could resume; open a shell, and run the program in it")
			}
		}
		return s.SendInput(c, args.TypingOptions, func(in *session.InputSender) error {
			for _, key := range parsed {
				encode := func(modes emulator.Modes) []byte { return key.Encode(action, modes) }
				if err := in.SendKey(encode, key.IsEnter() && action != keys.Up); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// isSuspendDiscarded reports whether Ctrl+Z would do nothing. POSIX discards SIGTSTP
// for an orphaned process group, which the child's is, unless a member handles it.
func isSuspendDiscarded(s *session.Session) bool {
	return s.Plan.Shell == "" && !s.HasExited() && s.Line().Signals && s.Child.ChildInFront() &&
		!slices.ContainsFunc(s.Child.Sample().Processes, func(p pty.ProcessSample) bool { return !p.DefaultsStop })
}

// PressKeys presses the keys with these names.
func PressKeys(s *session.Session, c *session.Call, names ...string) error {
	_, err := NewKeyHandler(keys.Press)(s, c, &protocol.KeyArgs{Keys: names})
	return err
}

// Focus handles protocol.Focus.
func Focus(s *session.Session, c *session.Call, args *protocol.FocusArgs) (protocol.InputResult, error) {
	if err := waitForMode(s, c, func(modes emulator.Modes) bool { return modes.FocusEvents }); err != nil {
		return protocol.InputResult{}, err
	}
	if !s.Emulator.State().Modes.FocusEvents {
		return s.NoteUndelivered(c, "the program has not asked for focus events")
	}
	return s.SendInput(c, protocol.TypingOptions{}, func(in *session.InputSender) error {
		return in.SendBytes(keys.Focus(args.Direction == "in", in.GetModes()))
	})
}

func waitForMode(s *session.Session, c *session.Call, isEnabled func(emulator.Modes) bool) error {
	_, err := s.TryWait(c, modeRequestTimeout, func(*probe.Observation) bool { return isEnabled(s.Emulator.State().Modes) || s.IsReady() })
	return err
}
