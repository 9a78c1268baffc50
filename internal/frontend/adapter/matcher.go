package adapter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// maxMatchers bounds one matcher, however its parts are nested.
const maxMatchers = 256

// condition waits for a matcher. It returns a state only if the matcher classified one.
type condition func(context.Context, *waiter) (protocol.AdapterWaitResult, error)

func (ad *adapter) compile(m taggedValue) (condition, error) {
	return ad.compileWithin(m, new(maxMatchers))
}

func (ad *adapter) compileWithin(m taggedValue, remainingCount *int) (condition, error) {
	if *remainingCount--; *remainingCount < 0 {
		return nil, protocol.Usagef("a matcher may have at most %d parts", maxMatchers)
	}
	switch m.Type {
	case "contains_text", "screen_regex", "transcript_contains", "transcript_regex":
		return newTextCondition(m)
	case "process_exited":
		return func(ctx context.Context, w *waiter) (protocol.AdapterWaitResult, error) {
			_, err := client.Call(ctx, w.terminal, protocol.WaitExit, w.getRemainingTime())
			return protocol.AdapterWaitResult{Matched: m}, err
		}, nil
	case "state":
		return newStateCondition(m)
	case "screen_stable":
		period, err := decodeValue[struct {
			MS uint32 `json:"min_ms"`
		}](m, "{min_ms}")
		return newScreenCondition(m, fmt.Sprintf("%d ms without output", period.MS), func(_ *waiter, v *view) (bool, error) {
			v.nextCheckTime = v.lastOutputTime.Add(protocol.Millis(int64(period.MS)))
			return v.ExitCode != nil || !time.Now().Before(v.nextCheckTime), nil
		}), err
	case "cursor_at":
		at, err := decodeValue[struct{ Row, Col int }](m, "{row, col}")
		return newScreenCondition(m, fmt.Sprintf("the cursor at row %d, col %d", at.Row, at.Col), func(_ *waiter, v *view) (bool, error) {
			return v.Cursor.Y == at.Row && v.Cursor.X == at.Col, nil
		}), err
	case "lua":
		return ad.newPredicateCondition(m)
	case "any", "all":
		return ad.newGroupCondition(m, remainingCount)
	}
	return nil, protocol.Usagef("there is no matcher '%s'", m.Type)
}

func newTextCondition(m taggedValue) (condition, error) {
	text, err := decodeValue[string](m, "a string")
	query := protocol.Query{Text: text, Regex: strings.HasSuffix(m.Type, "_regex"), Full: strings.HasPrefix(m.Type, "transcript_")}
	return func(ctx context.Context, w *waiter) (protocol.AdapterWaitResult, error) {
		_, err := client.Call(ctx, w.terminal, protocol.WaitText, protocol.ExpectTextArgs{Query: query, New: w.hasSentInput, Wait: w.getRemainingTime()})
		return protocol.AdapterWaitResult{Matched: m}, err
	}, err
}

func newScreenCondition(m taggedValue, description string, holds test) condition {
	return func(ctx context.Context, w *waiter) (protocol.AdapterWaitResult, error) {
		// Outside a turn, a key may cause no output.
		state, err := w.watch(ctx, description, w.hasSentInput || m.Type != "screen_stable", holds)
		return protocol.AdapterWaitResult{Matched: m, State: state}, err
	}
}

func newStateCondition(m taggedValue) (condition, error) {
	names, err := decodeValue[[]string](m, "a list of states")
	return newScreenCondition(m, "the state "+strings.Join(names, " or "), newStatePredicate(func(name string) bool { return slices.Contains(names, name) })), err
}

func newStatePredicate(description func(name string) bool) test {
	return func(w *waiter, v *view) (ok bool, err error) {
		v.state, err = w.classify(v.observation)
		return description(v.state.State), err
	}
}

func (ad *adapter) newGroupCondition(m taggedValue, remainingCount *int) (condition, error) {
	given, err := decodeValue[[]taggedValue](m, "a list of matchers")
	if err != nil || len(given) == 0 {
		return nil, cmp.Or[error](err, protocol.Usagef("%s needs at least one matcher", m.Type))
	}
	parts := make([]condition, len(given))
	for i := range given {
		if parts[i], err = ad.compileWithin(given[i], remainingCount); err != nil {
			return nil, err
		}
	}
	if m.Type == "any" {
		return raceConditions(parts), nil
	}
	inOrder := sequenceConditions(m, parts)
	if !ad.isPtywright {
		return inOrder, nil
	}
	var recheckedParts []condition
	for index, part := range parts {
		if given[index].Type != "screen_stable" {
			recheckedParts = append(recheckedParts, part)
		}
	}
	return repeatUntilSimultaneous(inOrder, sequenceConditions(m, recheckedParts)), nil
}

func sequenceConditions(m taggedValue, parts []condition) condition {
	return func(ctx context.Context, w *waiter) (protocol.AdapterWaitResult, error) {
		for _, part := range parts {
			if _, err := part(ctx, w); err != nil {
				return protocol.AdapterWaitResult{}, err
			}
		}
		return protocol.AdapterWaitResult{Matched: m}, nil
	}
}

// repeatUntilSimultaneous waits for inOrder again if recheck no longer holds once it has ended.
func repeatUntilSimultaneous(inOrder, recheck condition) condition {
	return func(ctx context.Context, w *waiter) (protocol.AdapterWaitResult, error) {
		for {
			if result, err := inOrder(ctx, w); err != nil {
				return result, err
			}
			immediate := *w
			immediate.deadline = time.Now()
			if result, err := recheck(ctx, &immediate); protocol.KindOf(err) != protocol.KindAssertion || time.Now().After(w.deadline) {
				return result, err
			}
		}
	}
}

// raceConditions ends with the first part that holds, or that cannot be evaluated.
func raceConditions(parts []condition) condition {
	return func(ctx context.Context, w *waiter) (held protocol.AdapterWaitResult, failure error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var decide sync.Once
		var running sync.WaitGroup
		unmet := make([]error, len(parts))
		for i, part := range parts {
			running.Go(func() {
				result, err := part(ctx, w)
				if unmet[i] = err; protocol.KindOf(err) != protocol.KindAssertion {
					decide.Do(func() { held, failure = result, err })
					cancel()
				}
			})
		}
		running.Wait()
		decide.Do(func() { failure = unmet[0] })
		return held, failure
	}
}
