package tuitest

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	minRetryInterval = 5 * time.Millisecond
	maxRetryInterval = 100 * time.Millisecond
)

// WaitUntilPasses calls block until it returns nil. After timeout, or when ctx
// ends, it returns the last error. An [Error] other than a failed expectation is returned at once.
func WaitUntilPasses(ctx context.Context, timeout time.Duration, block func() error) error {
	deadline := time.Now().Add(timeout)
	for interval := minRetryInterval; ; interval = min(2*interval, maxRetryInterval) {
		err := block()
		if _, isOurs := errors.AsType[*Error](err); err == nil || isOurs && !errors.Is(err, ErrExpectation) {
			return err
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("the block did not pass within %v: %w", timeout, err)
		}
		select {
		case <-time.After(min(interval, time.Until(deadline))):
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		}
	}
}
