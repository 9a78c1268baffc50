package session

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/pacing"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// minWriteStallTimeout is the least time that a write waits for a full input buffer.
const minWriteStallTimeout = time.Second

// InputSender writes one call's input, when the pacing rules allow.
type InputSender struct {
	s      *Session
	c      *Call
	pacing *pacing.Sequence

	hasDelay bool // the caller wants separate keys
}

func (s *Session) newInputSender(c *Call, options protocol.TypingOptions) *InputSender {
	var delay *time.Duration
	if options.Delay != nil {
		delay = new(protocol.Millis(*options.Delay))
	}
	return &InputSender{s, c, s.Pacer.NewSequence(s.Prompt, delay, c.IsInterrupt, c.Op == protocol.Resize.Spec || c.Op == protocol.Signal.Spec), delay != nil}
}

func (in *InputSender) waitFor(gate *pacing.Gate) error {
	_, err := in.s.TryWait(in.c, NoTimeout, gate.IsOpen)
	return err
}

// GetModes returns the terminal's current modes.
func (in *InputSender) GetModes() emulator.Modes { return in.s.Emulator.State().Modes }

// SendKey sends one key, encoded for the modes that hold when it is written.
func (in *InputSender) SendKey(encode func(emulator.Modes) []byte, isEnter bool) error {
	if err := in.waitFor(in.pacing.BeforeKey()); err != nil {
		return err
	}
	if isEnter {
		return in.write(encode(in.GetModes()), 1)
	}
	return in.write(encode(in.GetModes()), 0)
}

// SendBytes sends p in one write, paced as one key.
func (in *InputSender) SendBytes(p []byte) error {
	if err := in.waitFor(in.pacing.BeforeKey()); err != nil {
		return err
	}
	return in.WriteRaw(p)
}

// WriteRaw sends p in one write, without waiting for the previous key.
func (in *InputSender) WriteRaw(p []byte) error { return in.write(p, countEnters(p)) }

// TypeText types key by key, except where the program could not tell the difference.
func (in *InputSender) TypeText(text string) error {
	for pending := keys.TextKeys(text); len(pending) > 0; {
		if err := in.waitFor(in.pacing.BeforeKey()); err != nil {
			return err
		}
		count := in.pacing.CountBatchableKeys(in.s, pending)
		if err := in.WriteRaw([]byte(strings.Join(pending[:count], ""))); err != nil {
			return err
		}
		pending = pending[count:]
	}
	return nil
}

// SubmitText types or pastes text, then presses Enter.
func (in *InputSender) SubmitText(text string) (err error) {
	s := in.s
	s.Prompt.NoteSubmit(text, in.pacing.Job.State.IsAwaitingInput())
	if !in.hasDelay {
		if input := s.Prompt.EncodeCommand(s, text); input != nil {
			return in.writeOnce(input, 1)
		}
	}
	// At a prompt a typed tab would complete, and fish 4 toggles its paste mode.
	if modes := in.GetModes(); s.Prompt.IsAtPrompt() && strings.ContainsAny(text, "\n\t") {
		modes.BracketedPaste = modes.BracketedPaste || s.Prompt.AcceptsPaste
		err = in.SendBytes(keys.Paste(text, modes))
	} else if modes.BracketedPaste && strings.Contains(text, "\n") {
		err = in.SendBytes(keys.Paste(text, modes))
	} else {
		err = in.TypeText(text)
	}
	if err == nil && text != "" {
		err = in.waitFor(in.pacing.BeforeEnter(s, func() bool { return s.Settle.Input.ToBlockingReader || s.isNestedShell(in.pacing.Job) }))
	}
	if err != nil {
		return err
	}
	enter := "\r"
	if s.Prompt.IsAtPrompt() {
		enter = s.Launch.Enter
	}
	return in.SendBytes([]byte(enter))
}

// countEnters counts the line ends after the last bracketed paste.
func countEnters(p []byte) int {
	if i := bytes.LastIndex(p, []byte(ansi.BracketedPasteEnd)); i >= 0 {
		p = p[i:]
	}
	return bytes.Count(p, []byte("\r")) + bytes.Count(p, []byte("\n"))
}

// countEchoBytes returns an upper bound: the kernel echoes a control character as two bytes.
func countEchoBytes(p []byte, line pty.Line) (count int) {
	if !line.Echo {
		return 0
	}
	for _, b := range p {
		if count++; b < ' ' {
			count++
		}
	}
	return count
}

// write adds the handling that an interrupt needs to writeOnce.
func (in *InputSender) write(p []byte, enterCount int) error {
	if !keys.StartsWithInterrupt(p) {
		return in.writeOnce(p, enterCount)
	}
	if err := in.waitFor(in.pacing.BeforeInterrupt()); err != nil {
		return err
	}
	delivery := in.pacing.TrackInterrupt(in.s, p)
	if err := in.writeOnce(p, enterCount); err != nil || delivery == nil {
		return err
	}
	if err := in.waitFor(delivery.Gate); err != nil || !delivery.NeedsResend {
		return err
	}
	return in.writeOnce(p, enterCount)
}

func (in *InputSender) writeOnce(p []byte, enterCount int) error {
	s, c := in.s, in.c
	if err := s.waitForPasswordEcho(c, p); err != nil || len(p) == 0 || s.HasExited() {
		return err
	}
	if c.Context.Err() != nil {
		return c.NewCancelledError()
	}
	line := s.Line()
	data, err := in.pacing.SplitLongLines(p, line)
	if err != nil {
		return protocol.Usagef("%s: %v", c.Op.Command(), err)
	}
	now := time.Now()
	s.input.hasInvalidText = s.input.hasInvalidText || bytes.ContainsRune(p, utf8.RuneError)
	in.pacing.NoteWrite(p, line, now)
	s.Settle.NoteWrite(s, countEchoBytes(p, line), now)
	s.noteTypedSecrets(c, p, line)
	s.Prompt.NoteWrite(s, p, enterCount, now)

	sent, err := s.Write(c.Context, data, max(protocol.Millis(*s.Plan.Timeouts.Text), minWriteStallTimeout))
	switch {
	case err == nil:
		if enterCount == 0 {
			s.Settle.Input.Time = time.Now() // a large write takes a while
		}
		if name := keys.GetInterruptSignal(p); name != "" {
			s.NoteSignalSent(name)
		}
		return nil
	case s.IsClosed():
		return s.CheckUsable()
	case c.Context.Err() != nil:
		return c.NewCancelledError()
	case errors.Is(err, terminal.ErrInputNotRead):
		return s.Fail(c, Failure{
			Reason:  protocol.ReasonInputNotRead,
			Summary: fmt.Sprintf("%s: input is not being read; the terminal took %d of %d bytes", c.Op.Command(), sent, len(data)),
		})
	}
	return fmt.Errorf("failed to write to the terminal: %w", err)
}
