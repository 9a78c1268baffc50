package session

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/protocol"
)

// inputState is what one call's input leaves for the next.
type inputState struct {
	semaphore      chan struct{} // held by the one call that is sending input
	undelivered    string        // why some input was not sent
	hasInvalidText bool
}

// HasSentInvalidText reports whether any input was invalid UTF-8, or contained U+FFFD.
func (s *Session) HasSentInvalidText() bool { return s.input.hasInvalidText }

// SendInput waits for other calls' input and until the program would receive
// this call's, then runs send.
func (s *Session) SendInput(c *Call, options protocol.TypingOptions, send func(*InputSender) error) (protocol.InputResult, error) {
	acquired := false
	s.Unlocked(func() {
		select {
		case s.input.semaphore <- struct{}{}:
			acquired = true
		case <-c.Context.Done():
		}
	})
	if !acquired {
		return protocol.InputResult{}, c.NewCancelledError()
	}
	defer func() { <-s.input.semaphore }()

	if _, err := s.TryWait(c, NoTimeout, func(*probe.Observation) bool { return !s.Prompt.IsAttaching() }); err != nil {
		return protocol.InputResult{}, err
	}
	sender := s.newInputSender(c, options)
	if err := sender.waitFor(sender.pacing.BeforeInput()); err != nil {
		return protocol.InputResult{}, err
	}
	if err := s.waitBeforeSecret(c); err != nil {
		return protocol.InputResult{}, err
	}
	if err := s.CheckUnexpectedDeath(c); err != nil {
		return protocol.InputResult{}, err
	}
	if s.HasExited() {
		return s.NoteUndelivered(c, "the child had exited with "+s.DescribeExit())
	}
	s.beginInput()
	sender.pacing.WasTreeRunning = s.Settle.Input.WasTreeRunning
	s.Prompt.NoteTyping(s)
	s.Settle.Input.ToBlockingReader = sender.pacing.IsBlockingReader(s)
	defer s.flushInputLog()
	if s.viewTop != nil {
		s.SetViewOffset(0)
	}
	return protocol.InputResult{}, send(sender)
}

// beginInput makes the current screen the baseline for the reaction to new input.
func (s *Session) beginInput() {
	s.Settle.BeginInput(s, s.Prompt, time.Now())
	s.Bells.ConsumedCount = s.Bells.Count
}

// NoteEvent records input that is not written to the terminal, such as a resize or a signal.
func (s *Session) NoteEvent() {
	s.beginInput()
	s.Settle.NoteWrite(s, 0, time.Now())
}

// WaitBeforeSignal lets a new program install its handlers, and a command start.
func (s *Session) WaitBeforeSignal(c *Call) error {
	sender := s.newInputSender(c, protocol.TypingOptions{})
	if err := sender.waitFor(sender.pacing.BeforeInput()); err != nil {
		return err
	}
	return sender.waitFor(sender.pacing.BeforeInterrupt())
}

// NoteUndelivered returns the result of input that was not delivered: a failure
// in a strict session, and otherwise a warning that later failures repeat.
func (s *Session) NoteUndelivered(c *Call, reason string) (protocol.InputResult, error) {
	message := c.Op.Command() + " sent nothing: " + reason
	if s.Plan.Strict {
		return protocol.InputResult{}, s.Fail(c, Failure{Reason: protocol.ReasonInputNotRead, Summary: message})
	}
	s.input.undelivered = message
	return protocol.InputResult{Sent: new(false), Warnings: protocol.Warnings{Warning: message}}, nil
}
