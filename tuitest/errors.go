package tuitest

import (
	"context"
	"errors"
	"time"

	"tuitest.example/tui-test/protocol"
)

// The kinds of failure, for [errors.Is]. A call that its context ended also
// matches that context's error.
var (
	ErrExpectation = errors.New("an expectation or wait was not met")
	ErrUsage       = errors.New("a bad argument or option")
	ErrNoSession   = errors.New("the session is not open")
	ErrDaemon      = errors.New("the session's daemon cannot be reached")
	ErrInternal    = errors.New("an internal error")
)

// Error is a failure's message, kind, details and artifact, for [errors.As]. The
// message of a failed expectation ends with the screen.
type Error = protocol.Error

type failure struct {
	err   *Error
	ended error // the context's error, if it caused the failure
}

func (f *failure) Error() string { return f.err.Message }
func (f *failure) Unwrap() error { return f.err }

func (f *failure) Is(target error) bool {
	if protocol.ReasonOf(f.err) == protocol.ReasonCancelled && f.ended != nil {
		return target == f.ended
	}
	return target == f.ended || target == getSentinelError(f.err.Kind)
}

func getSentinelError(kind protocol.Kind) error {
	switch kind {
	case protocol.KindAssertion:
		return ErrExpectation
	case protocol.KindUsage:
		return ErrUsage
	case protocol.KindNoSession:
		return ErrNoSession
	case protocol.KindDaemon:
		return ErrDaemon
	}
	return ErrInternal
}

func wrap(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	f := &failure{protocol.AsError(err), ctx.Err()}
	if deadline, ok := ctx.Deadline(); ok && f.ended == nil && !time.Now().Before(deadline) {
		f.ended = context.DeadlineExceeded // its timer is about to fire
	}
	return f
}
