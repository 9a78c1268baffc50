package adapter

import (
	"cmp"
	"context"
	"time"

	"tuitest.example/tui-test/protocol"
)

const (
	turnMatcher  = "wait_turn" + matcherSuffix
	startMatcher = "wait_start" + matcherSuffix
	// sendSettleTimeoutMS is how long a send waits for the program to settle before it classifies.
	sendSettleTimeoutMS = 250
	// maxOutput bounds a turn's output. Longer output is truncated in the middle.
	maxOutput = 256 << 10
)

// begin returns a context that also ends with the adapter, or by its wait id.
func (h *Host) begin(ctx context.Context, ad *adapter, waitID string) (_ context.Context, end func(), _ error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.waits[waitID] != nil {
		return nil, nil, protocol.Usagef("a wait with the id '%s' is already running", waitID)
	}
	ctx, cancel := context.WithCancel(ctx)
	unlink := context.AfterFunc(ad.lifetime, cancel)
	if waitID != "" {
		h.waits[waitID] = cancel
	}
	return ctx, func() {
		unlink()
		cancel()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.waits, waitID)
	}, nil
}

// CancelWait handles adapter.cancel_wait.
func (h *Host) CancelWait(_ context.Context, _ protocol.Caller, a *protocol.CancelWaitArgs) (protocol.WaitCancelled, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	cancel := h.waits[a.WaitID]
	if cancel != nil {
		cancel()
	}
	return protocol.WaitCancelled{Cancelled: cancel != nil}, nil
}

// withAdapter runs work on an adapter, within a call's timeout.
func (h *Host) withAdapter(ctx context.Context, id string, u protocol.AdapterWaitOptions, needs []string, work func(context.Context, *waiter) error) error {
	ad, err := h.find(id, needs...)
	if err != nil {
		return err
	}
	ctx, end, err := h.begin(ctx, ad, u.WaitID)
	if err != nil {
		return err
	}
	defer end()
	return work(ctx, ad.newWaiter(u.Deadline))
}

// withTurn runs work once no other intent is running.
func (w *waiter) withTurn(ctx context.Context, work func() error) error {
	select {
	case w.turn <- struct{}{}: // acquired at once, even if the timeout is 0
	default:
		select {
		case w.turn <- struct{}{}:
		case <-ctx.Done():
			return newCancelledError()
		case <-time.After(time.Until(w.deadline)):
			return protocol.Errorf(protocol.KindAssertion, "timed out behind another turn on %s; nothing was sent", w.id).WithReason(protocol.ReasonTimedOut)
		}
	}
	defer func() { <-w.turn }()
	return work()
}

// Send handles adapter.send.
func (h *Host) Send(ctx context.Context, _ protocol.Caller, a *protocol.AdapterSendArgs) (result protocol.ClassifyResult, err error) {
	err = h.withAdapter(ctx, a.Adapter, protocol.AdapterWaitOptions{Deadline: a.Deadline}, []string{mayWrite}, func(ctx context.Context, w *waiter) error {
		return w.withTurn(ctx, func() error {
			s, err := w.plan(a.PluginCall)
			if err == nil {
				err = w.perform(ctx, s, func() error { return nil })
			}
			if err != nil {
				return err
			}
			result.State, err = w.classifyAfterSettling(ctx)
			return err
		})
	})
	return result, err
}

// Wait handles adapter.wait.
func (h *Host) Wait(ctx context.Context, _ protocol.Caller, a *protocol.AdapterWaitArgs) (result protocol.AdapterWaitResult, err error) {
	err = h.withAdapter(ctx, a.Adapter, a.AdapterWaitOptions, []string{mayWait}, func(ctx context.Context, w *waiter) error {
		until, err := w.compileCondition(a.AdapterWaitOptions)
		if err == nil {
			result, err = w.finish(ctx, until)
		}
		return err
	})
	return result, err
}

// Turn handles adapter.turn.
func (h *Host) Turn(ctx context.Context, _ protocol.Caller, a *protocol.AdapterTurnArgs) (result protocol.AdapterWaitResult, err error) {
	err = h.withAdapter(ctx, a.Adapter, a.Wait, []string{mayWrite, mayWait}, func(ctx context.Context, w *waiter) error {
		return w.withTurn(ctx, func() (err error) {
			result, err = w.runTurn(ctx, a)
			return err
		})
	})
	return result, err
}

func (w *waiter) runTurn(ctx context.Context, a *protocol.AdapterTurnArgs) (none protocol.AdapterWaitResult, _ error) {
	s, err := w.plan(a.Send)
	if err != nil {
		return none, err
	}
	until, err := w.compileCondition(a.Wait)
	if err != nil {
		return none, err
	}
	if err := w.perform(ctx, s, func() error {
		_, err := w.readNewOutput(ctx)
		return err
	}); err != nil {
		return none, err
	}
	result, err := w.finish(ctx, until)
	if err != nil || w.allows(mayReadTranscript) != nil {
		return result, err
	}
	output, err := w.readNewOutput(ctx)
	if result.Output = &output; err == nil && w.has(replyFunction) {
		err = w.call(replyFunction, &result.Output, output)
	}
	return result, err
}

func (w *waiter) compileCondition(u protocol.AdapterWaitOptions) (condition, error) {
	if u.Matcher != nil {
		return w.compile(*u.Matcher)
	}
	var matcher taggedValue
	_, offered := w.listExports()
	u.Intent = cmp.Or(u.Intent, turnMatcher)
	if w.isPtywright {
		u.Params = addMatcherDefaults(u.Params)
	}
	if err := w.callExport(u.PluginCall, "matcher", offered, &matcher); err != nil {
		return nil, err
	}
	until, err := w.compile(matcher)
	return until, w.wrapError(u.Intent, err)
}

func (w *waiter) finish(ctx context.Context, until condition) (protocol.AdapterWaitResult, error) {
	result, err := until(ctx, w)
	if err != nil {
		return result, err
	}
	if result.State.State == "" {
		observed, err := w.observeInWait(ctx)
		if err != nil {
			return result, err
		}
		result.State, _ = w.classify(observed)
	}
	result.State = w.attachEvents(result.State)
	return result, nil
}
