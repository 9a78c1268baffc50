package adapter

import (
	"context"
	"fmt"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const (
	defaultTimeout = 2 * time.Minute
	// activityPollInterval is how often an unchanged screen is polled, as no event reports that a
	// program has started to read.
	activityPollInterval = 50 * time.Millisecond
	// minPollInterval keeps a flood from being classified at every write.
	minPollInterval = 2 * time.Millisecond
)

// waiter is one call on an adapter.
type waiter struct {
	*adapter
	timeout      time.Duration
	deadline     time.Time
	hasSentInput bool // it has sent input, so only later output counts
}

func (ad *adapter) newWaiter(d protocol.Deadline) *waiter {
	timeout := defaultTimeout
	if d.TimeoutMS != nil {
		timeout = protocol.Millis(max(*d.TimeoutMS, 0))
	}
	return &waiter{adapter: ad, timeout: timeout, deadline: time.Now().Add(timeout)}
}

func (w *waiter) getRemainingTime() protocol.Wait {
	return protocol.Wait{Timeout: new(max(time.Until(w.deadline).Round(time.Millisecond).Milliseconds(), 0))}
}

func (w *waiter) settle(ctx context.Context, limit protocol.Wait) (protocol.Evidence, error) {
	settled, err := client.Call(ctx, w.terminal, protocol.WaitInput, limit)
	return settled.Evidence, err
}

// view is the observation that a test evaluates.
type view struct {
	observation
	lastOutputTime time.Time // when output was last observed

	// A test may set these.
	state         protocol.Classification
	nextCheckTime time.Time // when to evaluate again, even if nothing changes
}

type test func(*waiter, *view) (bool, error)

// waitForStart waits for the plugin's wait_start_matcher, or else for a state other than starting.
func (w *waiter) waitForStart(ctx context.Context) (protocol.Classification, error) {
	until := newScreenCondition(taggedValue{}, "the program to start", newStatePredicate(func(name string) bool { return name != stateStarting }))
	if w.has(startMatcher) {
		var err error
		if until, err = w.compileCondition(protocol.AdapterWaitOptions{PluginCall: protocol.PluginCall{Intent: startMatcher}}); err != nil {
			return protocol.Classification{}, err
		}
	} else if w.isPtywright { // its starting state may last until an intent is sent
		return w.classifyAfterSettling(ctx)
	}
	result, err := w.finish(ctx, until)
	return result.State, err
}

func (w *waiter) classifyAfterSettling(ctx context.Context) (protocol.Classification, error) {
	_, _ = w.settle(ctx, protocol.Wait{Timeout: new(int64(sendSettleTimeoutMS))}) // a program may stay busy
	return w.getState(ctx)
}

// watch evaluates a test on each new screen until it holds and the program has reacted to its
// input. With needsEvidence, the screen from before the input is skipped until there is evidence
// of a reaction.
func (w *waiter) watch(ctx context.Context, description string, needsEvidence bool, holds test) (none protocol.Classification, _ error) {
	evidence, err := w.settle(ctx, w.getRemainingTime())
	if err != nil {
		return none, err
	}
	needsEvidence = needsEvidence && (evidence == protocol.EvidenceUnchanged || evidence == protocol.EvidenceIdle)
	var v view
	for revision := ""; ; time.Sleep(minPollInterval) {
		hasPrinted := false
		if latest, err := w.waitForRevision(ctx, revision, v.nextCheckTime); err != nil {
			return none, err
		} else if latest != revision {
			revision, hasPrinted = latest, true
		}
		if v.observation, err = w.observeInWait(ctx); err != nil {
			return none, err
		}
		if hasPrinted { // after observing, so that StableMS covers the time since printed
			v.lastOutputTime = time.Now()
		}
		stale := needsEvidence && w.predatesInput(v.AdapterObservation)
		if !stale {
			if ok, err := holds(w, &v); ok || err != nil {
				return v.state, err
			}
		}
		switch late := fmt.Sprintf("timed out after %v waiting for %s", w.timeout, description); {
		case v.ExitCode != nil:
			return none, w.newWaitError(protocol.ReasonSessionExited, fmt.Sprintf("the program exited with code %d while waiting for %s", *v.ExitCode, description), v.observation)
		case time.Now().Before(w.deadline):
		case stale:
			return none, w.newWaitError(protocol.ReasonTimedOut, late+"; the screen has not changed since the input", v.observation)
		default:
			return none, w.newWaitError(protocol.ReasonTimedOut, late, v.observation)
		}
	}
}

func (w *waiter) predatesInput(look protocol.AdapterObservation) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if old := w.before; old != nil && (old.Screen != look.Screen || old.Cursor.X != look.Cursor.X || old.Cursor.Y != look.Cursor.Y || look.ExitCode != nil) {
		w.before = nil
	}
	return w.before != nil
}

// waitForRevision waits a short while for the screen to change.
func (w *waiter) waitForRevision(ctx context.Context, since string, nextCheckTime time.Time) (string, error) {
	timeout := min(activityPollInterval, time.Until(w.deadline))
	if soon := time.Until(nextCheckTime); soon > 0 {
		timeout = min(timeout, soon)
	}
	pollCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	frame, err := client.Call(pollCtx, w.terminal, protocol.NextFrame, protocol.FrameArgs{Since: since, Cols: 1, Rows: 1})
	switch {
	case ctx.Err() != nil:
		return "", newCancelledError()
	case protocol.ReasonOf(err) == protocol.ReasonCancelled:
		return since, nil
	}
	return frame.Revision, err
}

func newCancelledError() error {
	return protocol.Errorf(protocol.KindAssertion, "the wait was cancelled").WithReason(protocol.ReasonCancelled)
}

// newWaitError explains a failure by the state and the screen.
func (ad *adapter) newWaitError(reason protocol.Reason, summary string, look observation) error {
	state, _ := ad.classify(look)
	failure := protocol.Errorf(protocol.KindAssertion, "%s: %s", ad.id, summary).WithReason(reason)
	failure.Message += fmt.Sprintf("\nstate:    %s\nprogram:  %s", state.State, look.Activity.Describe())
	return failure.WithScreen(look.Screen, protocol.DialectCLI)
}
