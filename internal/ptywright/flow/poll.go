package flow

import (
	"context"
	"errors"
	"time"

	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/protocol"
)

const (
	pollInterval = 16 * time.Millisecond // a page draws no more often
	// captureGracePeriod lets a capture that began in time finish.
	captureGracePeriod = 5 * time.Second
)

// errPollAborted ends a poll as if it had timed out.
var errPollAborted = errors.New("the condition can no longer be met")

// poll checks until a condition is met or timeout expires, and at least once.
func poll(ctx context.Context, limit time.Duration, met func(context.Context) (bool, error)) (bool, error) {
	deadline := time.Now().Add(limit)
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(captureGracePeriod))
	defer cancel()
	for {
		switch ok, err := met(ctx); {
		case errors.Is(err, errPollAborted):
			return false, nil
		case ok || err != nil || time.Now().After(deadline):
			return ok, err
		}
		if err := process.Sleep(ctx, pollInterval); err != nil {
			return false, err
		}
	}
}

// stabilityTimer times how long something has not changed.
type stabilityTimer[T comparable] struct {
	last  T
	since time.Time
}

func (s *stabilityTimer[T]) update(now T) time.Duration {
	if now != s.last || s.since.IsZero() {
		s.last, s.since = now, time.Now()
	}
	return time.Since(s.since)
}

func failf(format string, args ...any) error {
	return protocol.Errorf(protocol.KindAssertion, format, args...)
}
