package session

import (
	"bytes"
	"time"

	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/engine/journal"
	"tuitest.example/tui-test/internal/engine/pacing"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/secret/password"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

const (
	// passwordEchoTimeout is how long after a key its echo may still change whether it counts as a password.
	passwordEchoTimeout = 250 * time.Millisecond
	// maxUnloggedBytes bounds the input that waits for the rest of a possible secret.
	maxUnloggedBytes = 64 << 10
	secretInputLabel = "[secret]"
)

// passwordState detects passwords in the input, and keeps them out of the log.
type passwordState struct {
	watcher    password.Watcher[time.Duration]
	typingCall *Call // the last call that wrote input

	unlogged      []byte        // input that is not yet known to be free of secrets
	unloggedSince time.Duration // the time of its first write
	suspected     bool          // unlogged may hold a password
}

// GetText returns the text of an input call, and declares it if it is secret.
func (s *Session) GetText(c *Call, args protocol.TextProvider) string {
	given, source := args.TextArgs()
	text := source.GetText(*given)
	if source.Secret {
		c.IsSecret, c.secretText = true, text
		s.Secrets.Declare(text)
	}
	return text
}

// noteTypedSecrets is called just before p is written.
func (s *Session) noteTypedSecrets(c *Call, p []byte, line pty.Line) {
	state, now := &s.passwords, time.Since(s.StartTime)
	if state.typingCall != c {
		state.typingCall = c
		if c.secretText != "" {
			s.Secrets.Stored = s.Secrets.Stored.BeginTyping(c.secretText, s.Emulator.Snapshot()).Strict()
		} else if s.Secrets.Stored != nil {
			s.Secrets.Stored = s.Secrets.Stored.EndTyping(s.Emulator.State().Feeds)
		}
	}
	s.detectPassword()
	switch {
	case line.Canonical:
		c.IsSecret = state.watcher.NoteLineInput(p, line.Echo) || c.IsSecret
	case s.Plan.Shell != "" && s.Prompt.IsAtPrompt(): // fish 4 marks its own `read` as a prompt
		state.watcher.NoteOrdinaryInput()
	case !c.IsSecret:
		in := &s.Settle.Input
		state.suspected = state.watcher.NoteKeys(p, now, in.ScreenBeforeWrite, in.WriteCount == 1) || state.suspected
	}
	switch {
	case s.Log == nil:
	case c.IsSecret:
		s.writeInputLog()
		s.Log.Bytes(trafficlog.Write, []byte(secretInputLabel))
	case len(state.unlogged) == 0:
		state.unlogged, state.unloggedSince = append(state.unlogged, p...), now
	default:
		state.unlogged = append(state.unlogged, p...)
	}
}

// flushInputLog logs the input so far as one line, unless later input or output could show it to be secret.
func (s *Session) flushInputLog() {
	state := &s.passwords
	isUndecided := state.watcher.IsUndecided() || s.Secrets.Stored.EndsInPartialSecret(state.unlogged)
	if state.suspected || !isUndecided || len(state.unlogged) > maxUnloggedBytes {
		s.writeInputLog()
	}
}

func (s *Session) writeInputLog() {
	state := &s.passwords
	if len(state.unlogged) > 0 {
		text, typed := s.Secrets.Stored.String(string(state.unlogged)), state.watcher.ListTypings()
		if state.suspected || state.watcher.IsSuspected() || len(typed) > 0 && typed[len(typed)-1].To >= state.unloggedSince {
			text = secretInputLabel
		}
		s.Log.Bytes(trafficlog.Write, []byte(text))
	}
	state.unlogged, state.suspected = nil, false
}

func (s *Session) detectPassword() {
	if s.Fault() == nil {
		s.passwords.watcher.ObserveScreen(s.Emulator)
	}
}

// waitBeforeSecret delays secret input until the program is reading or has turned echo off.
func (s *Session) waitBeforeSecret(c *Call) error {
	if c.secretText == "" {
		return nil
	}
	_, err := s.TryWait(c, NoTimeout, pacing.BeforeSecret(protocol.Millis(*s.Plan.Timeouts.Text)).IsOpen)
	return err
}

// waitForPasswordEcho delays a key that would end an entry while a late echo could
// change the entry's classification. The program may print the password right after that key.
func (s *Session) waitForPasswordEcho(c *Call, p []byte) error {
	watcher := &s.passwords.watcher
	if !watcher.HasOpenEntry() || !password.HasTerminator(p) {
		return nil
	}
	_, err := s.TryWait(c, time.Until(s.StartTime.Add(watcher.GetLastKeyTime()+passwordEchoTimeout)), func(o *probe.Observation) bool {
		o.Poll()
		switch s.detectPassword(); {
		case !watcher.IsAwaitingEcho():
			return true
		case !watcher.IsSuspected() && (!watcher.IsUnechoed() || !bytes.ContainsAny(p, "\r\n")):
			return s.IsOutputDrained()
		}
		job, drained := o.ObserveJob(probe.Foreground)
		return drained && job.State == pty.Reading
	})
	return err
}

// CopySteps copies the journal, without the arguments that typed a password.
func (s *Session) CopySteps() []journal.Step {
	s.detectPassword()
	return s.Journal.CopySteps(s.passwords.watcher.ListTypings())
}
