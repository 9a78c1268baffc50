package tape

import (
	"context"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// idlePollInterval is how often a delay checks again whether an active program has become idle.
const idlePollInterval = 20 * time.Millisecond

// spendDelay returns after delay or, unless realTime is set, as soon as the
// program is idle: the rest of the delay could not change the screen.
func spendDelay(ctx context.Context, terminal *client.Terminal, delay time.Duration, realTime bool) error {
	deadline := time.Now().Add(delay)
	for time.Now().Before(deadline) {
		if !realTime && waitUntilIdle(ctx, terminal, time.Until(deadline)) {
			break
		}
		select {
		case <-time.After(min(idlePollInterval, time.Until(deadline))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// waitUntilIdle waits up to timeout for the program to settle, and reports
// whether it will then do nothing more until it gets input.
func waitUntilIdle(ctx context.Context, terminal *client.Terminal, timeout time.Duration) bool {
	result, err := client.Call(ctx, terminal, protocol.WaitInput, protocol.Wait{Timeout: new(max(0, timeout.Milliseconds()))})
	return err == nil && result.Idle
}
