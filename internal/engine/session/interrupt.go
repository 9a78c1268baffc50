package session

import (
	"context"
	"errors"

	"tuitest.example/tui-test/protocol"
)

var (
	errInterrupted = errors.New("the session was interrupted")
	errClosed      = errors.New("the session was closed")
)

// interruptState is a session extension.
type interruptState struct {
	isInterrupted bool
	pendingWaits  map[*Call]context.CancelCauseFunc
}

// CancelWaits fails the pending waits, and each later one that is not already satisfied.
func (s *Session) CancelWaits() {
	state := GetExtension[interruptState](s)
	state.isInterrupted = true
	for _, cancel := range state.pendingWaits {
		cancel(errInterrupted)
	}
}

// isWait reports whether op blocks until the program does something.
func isWait(op *protocol.Spec) bool {
	return op.Group == protocol.GroupWait || op.Timeout != "" && op != protocol.Look.Spec || op.Spawns || op == protocol.Restart.Spec
}

// runCancellable runs fn. If it is a wait, an interrupt or a close turns its result into a cancellation.
func (s *Session) runCancellable(c *Call, fn func() error) error {
	if !isWait(c.Op) {
		return fn()
	}
	state, parent := GetExtension[interruptState](s), c.Context
	if state.pendingWaits == nil {
		state.pendingWaits = map[*Call]context.CancelCauseFunc{}
	}
	wasInterrupted := state.isInterrupted
	c.Context, state.pendingWaits[c] = context.WithCancelCause(parent)
	defer func() {
		state.pendingWaits[c](nil)
		delete(state.pendingWaits, c)
		c.Context = parent
	}()
	err := fn()
	switch kind := protocol.KindOf(err); {
	case s.IsClosed() && kind == protocol.KindNoSession:
		return c.newCancellation(errClosed)
	// Killing the child satisfies some waits, which must not pass because of that.
	case state.isInterrupted && (kind == protocol.KindAssertion || err == nil && (!wasInterrupted || c.Op == protocol.WaitExit.Spec)):
		return c.newCancellation(errInterrupted)
	}
	return err
}
