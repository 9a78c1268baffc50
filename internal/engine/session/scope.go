package session

import (
	"errors"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// CompileView compiles options with the session's size and profile.
func (s *Session) CompileView(options protocol.MaskOptions) (*locator.View, error) {
	return locator.CompileView(s.Emulator, options, s.Plan.StatedStyles)
}

// GetMessageScreen returns the view with every known secret masked. A message must
// quote this screen: text that is cut at a pane's edge cannot be masked afterwards.
func (s *Session) GetMessageScreen() emulator.Screen {
	return s.Secrets.Stored.Screen(s.GetUnmaskedView())
}

// DescribeUnresolvedScope returns the failure for a *locator.ScopeError, and false for any other error.
func DescribeUnresolvedScope(err error) (Failure, bool) {
	scopeError, ok := errors.AsType[*locator.ScopeError](err)
	if !ok {
		return Failure{}, false
	}
	return Failure{Reason: protocol.ReasonScopeUnresolved, Summary: scopeError.Summary, Actual: scopeError.Actual}, true
}

// ExplainScope turns a *locator.ScopeError into a failure. Other errors pass through.
func (s *Session) ExplainScope(c *Call, err error) error {
	if f, ok := DescribeUnresolvedScope(err); ok {
		return s.Fail(c, f)
	}
	return err
}
