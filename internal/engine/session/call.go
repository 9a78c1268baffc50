package session

import (
	"cmp"
	"context"
	"time"

	"tuitest.example/tui-test/internal/engine/journal"
	"tuitest.example/tui-test/protocol"
)

// Call is one request on its way through the engine.
type Call struct {
	*protocol.Request
	Context context.Context
	Timeout time.Duration // for operations that have a timeout class
	// IsSecret keeps the arguments out of the journal and the log.
	IsSecret bool
	// IsInterrupt marks input that is meant to stop a busy program.
	IsInterrupt bool

	secretText string // input that the caller declared secret
}

// FormatHint formats a hint for the caller's interface.
func (c *Call) FormatHint(code protocol.HintCode, params ...string) string {
	return protocol.Hint{Code: code, Params: params}.Format(c.Caller.GetDialect())
}

// NewCancelledError returns the error for a call whose context has ended.
func (c *Call) NewCancelledError() error { return c.newCancellation(context.Cause(c.Context)) }

func (c *Call) newCancellation(cause error) error {
	e := protocol.Errorf(protocol.KindAssertion, "%s: cancelled: %v", c.Op.Command(), cause).WithReason(protocol.ReasonCancelled)
	e.Details.Operation = c.GetOperationName()
	return e
}

// GetExplicitTimeout returns the timeout in a request's arguments, or nil.
func GetExplicitTimeout(request *protocol.Request) *int64 {
	if args, ok := request.Args.(interface{ GetTimeout() *int64 }); ok {
		return args.GetTimeout()
	}
	return nil
}

// GetTimeout returns a request's own timeout, or else the session's for its class.
func (s *Session) GetTimeout(request *protocol.Request) time.Duration {
	return protocol.Millis(*cmp.Or(GetExplicitTimeout(request), *s.Plan.Timeouts.GetField(request.Op.Timeout)))
}

// RunStep runs fn, masks its error and journals it. A read-only operation is
// journaled only if an assertion fails.
func (s *Session) RunStep(c *Call, fn func() error) error {
	var start journal.StartState
	if !c.Op.ReadOnly {
		start = s.GetStartState()
	}
	err := s.MaskError(c, s.runCancellable(c, fn))
	s.Journal.NoteResult(err)
	if c.Op.ReadOnly {
		if !isAssertionFailure(err) {
			return err
		}
		start = s.GetStartState()
	}
	step := journal.Step{Start: start, End: s.GetMoment()}
	if screen := s.Settle.Input.ScreenBeforeCall; c.Op.Group == protocol.GroupInput && screen.State().Feeds > start.Screen.State().Feeds {
		step.ScreenAtInput = screen
	}
	s.flushInputLog()
	summary := s.Journal.Append(step, c.Request, c.IsSecret, err)
	s.Log.Eventf("%s %s", c.Op.Name, cmp.Or(summary, "ok"))
	if isAssertionFailure(err) {
		s.Hooks.OnAssertionFailure(s, c, protocol.AsError(err))
	}
	return err
}

// MaskError formats an error's hints for the caller's interface, and masks its secrets.
func (s *Session) MaskError(c *Call, err error) error {
	if err == nil {
		return nil
	}
	e := protocol.AsError(err)
	e.Localize(c.Caller.GetDialect())
	s.Secrets.MaskError(e)
	return e
}

// isAssertionFailure reports whether err is the program's failure, not the caller's.
func isAssertionFailure(err error) bool {
	return protocol.KindOf(err) == protocol.KindAssertion && protocol.ReasonOf(err) != protocol.ReasonCancelled
}

// GetMoment returns the current time, screen and tree, for the journal.
func (s *Session) GetMoment() journal.Moment {
	if s.Fault() == nil && s.Journal.NeedsScreen(s.Revision()) {
		s.Journal.SetScreen(s.Revision(), s.Emulator.Snapshot())
		s.detectPassword()
	}
	return s.Journal.NewMoment(time.Since(s.StartTime), s.Semantic.Tree)
}

// GetStartState returns the state in which a step that began now would start.
func (s *Session) GetStartState() journal.StartState {
	return journal.StartState{
		Moment: s.GetMoment(), IdleDuration: time.Since(s.LastOutputTime()),
		AtPrompt: s.Prompt.IsAtPrompt() && !s.Prompt.IsAwaitingPrompt(), LastExitCode: s.Prompt.Exit,
	}
}
