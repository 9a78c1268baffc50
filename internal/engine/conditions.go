package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

const (
	maxConditions = 256 // in one request, however they are nested
	maxNesting    = 8
)

// condition is a wait or expectation, or a group of them.
type condition struct {
	*protocol.Request
	parts []*condition // of a group
}

func (m *Manager) waitForConditions(c *session.Call, _ *protocol.ConditionsArgs) (result protocol.ConditionsResult, err error) {
	group, remainingCount := &condition{Request: c.Request}, maxConditions
	if err := group.decodeParts(m, &remainingCount, 1); err != nil {
		return result, err
	}
	err = m.runOnSession(c, func(s *session.Session) error {
		value, err := group.waitUntilMet(c.Context, m, s, group.getTimeout(s))
		result, _ = value.(protocol.ConditionsResult)
		return err
	})
	return result, err
}

// decodeParts checks every condition before any is waited for.
func (g *condition) decodeParts(m *Manager, remainingCount *int, depth int) error {
	args, isGroup := g.Args.(*protocol.ConditionsArgs)
	if !isGroup {
		return nil
	}
	if *remainingCount -= len(args.Conditions); len(args.Conditions) == 0 || *remainingCount < 0 || depth > maxNesting {
		return protocol.Usagef("%s takes from 1 to %d conditions, nested at most %d deep", g.Op.Name, maxConditions, maxNesting)
	}
	for _, given := range args.Conditions {
		op := protocol.Lookup(given.Method)
		if op == nil || m.handlers[op].op == nil || op.Group != protocol.GroupWait && op.Group != protocol.GroupExpect {
			return protocol.Usagef("%s: '%s' is not a condition; use a wait.* or expect.* method", g.Op.Name, given.Method)
		}
		if name, ok := given.Params["session"]; ok && name != g.Session {
			return protocol.Usagef("%s waits on one session; name it beside the conditions, not in them", g.Op.Name)
		}
		params, err := protocol.Marshal(given.Params)
		if err != nil {
			return protocol.AsUsage(err)
		}
		req, err := protocol.DecodeRequest(op, params)
		if err != nil {
			return err
		}
		req.Session, req.Caller = g.Session, g.Caller
		part := &condition{Request: req}
		if err := cmp.Or(protocol.Normalize(req.Args), part.decodeParts(m, remainingCount, depth+1)); err != nil {
			return err
		}
		g.parts = append(g.parts, part)
	}
	return nil
}

func (g *condition) getTimeout(s *session.Session) (longest time.Duration) {
	if g.parts == nil || session.GetExplicitTimeout(g.Request) != nil {
		return s.GetTimeout(g.Request)
	}
	for _, part := range g.parts {
		longest = max(longest, part.getTimeout(s))
	}
	return longest
}

// isRevocable reports whether a condition checks current state, which can change back, and not a past event.
func (g *condition) isRevocable() bool {
	switch a := g.Args.(type) {
	case *protocol.ExpectTextArgs:
		return !a.Stream || a.Not
	case *protocol.SnapshotArgs:
		return !a.Update
	case *protocol.FileArgs:
		return !a.Update
	case *protocol.ClipboardArgs:
		return a.Text != nil
	case *protocol.TitleArgs, *protocol.ModeArgs, *protocol.CursorArgs, *protocol.ColorsArgs, *protocol.PaneArgs, *protocol.LinesArgs:
		return true
	}
	return g.parts != nil && !slices.ContainsFunc(g.parts, func(part *condition) bool { return !part.isRevocable() })
}

func (g *condition) waitUntilMet(ctx context.Context, m *Manager, s *session.Session, timeout time.Duration) (result any, err error) {
	defer func() { // Manager.Call cannot catch it on this goroutine
		if p := recover(); p != nil {
			err = protocol.Errorf(protocol.KindInternal, "internal error in %s: %v", g.Op.Command(), p)
		}
	}()
	if session.GetExplicitTimeout(g.Request) != nil {
		timeout = min(timeout, protocol.Millis(*session.GetExplicitTimeout(g.Request)))
	}
	switch g.Op {
	case protocol.WaitAny.Spec:
		return g.waitForAny(ctx, m, s, timeout)
	case protocol.WaitAll.Spec:
		return g.waitForAll(ctx, m, s, timeout)
	}
	result = reflect.New(g.Op.Result).Interface()
	if err := m.handlers[g.Op].onSession(s, &session.Call{Request: g.Request, Context: ctx, Timeout: timeout}, result); err != nil {
		return nil, err
	}
	return result, nil
}

// raceParts waits concurrently for the parts that have no result yet. When one returns an error
// that satisfies isDecisive, it cancels the others and returns that error.
func (g *condition) raceParts(ctx context.Context, m *Manager, s *session.Session, timeout time.Duration, results []any, isDecisive func(error) bool) (errs []error, decisive error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	errs = make([]error, len(g.parts))
	var wg sync.WaitGroup
	for i, part := range g.parts {
		if results[i] != nil {
			continue
		}
		wg.Go(func() {
			s.Locked(func() {
				if results[i], errs[i] = part.waitUntilMet(ctx, m, s, timeout); isDecisive(errs[i]) {
					decisive = cmp.Or(decisive, errs[i])
					cancel()
				}
			})
		})
	}
	s.Unlocked(wg.Wait)
	return errs, decisive
}

func (g *condition) waitForAny(ctx context.Context, m *Manager, s *session.Session, timeout time.Duration) (any, error) {
	results := make([]any, len(g.parts))
	errs, fault := g.raceParts(ctx, m, s, timeout, results, func(err error) bool {
		return protocol.KindOf(err) != protocol.KindAssertion
	})
	if fault != nil {
		return nil, fault
	}
	if first := slices.Index(errs, nil); first >= 0 {
		return protocol.ConditionsResult{Index: first, Results: results}, nil
	}
	if ctx.Err() != nil {
		return nil, (&session.Call{Request: g.Request, Context: ctx}).NewCancelledError()
	}
	f := session.Failure{Summary: "wait any: no condition was met", Reason: protocol.ReasonTimedOut}
	if s.HasExited() {
		f.Reason = protocol.ReasonSessionExited
	}
	lines := make([]string, len(errs))
	for i, err := range errs {
		lines[i] = fmt.Sprintf("%d: %s", i, protocol.AsError(err).Wire().Message)
	}
	f.Body = strings.Join(lines, "\n")
	return nil, s.Fail(&session.Call{Request: g.Request, Context: ctx}, f)
}

func (g *condition) waitForAll(ctx context.Context, m *Manager, s *session.Session, timeout time.Duration) (any, error) {
	results := make([]any, len(g.parts))
	for deadline := time.Now().Add(timeout); ; timeout = max(time.Until(deadline), 0) {
		if _, err := g.raceParts(ctx, m, s, timeout, results, func(err error) bool { return err != nil }); err != nil {
			return nil, err
		}
		// A part that held earlier may have stopped holding meanwhile.
		var revoked error
		for i, part := range g.parts {
			if !part.isRevocable() {
				continue
			}
			if _, err := part.waitUntilMet(ctx, m, s, 0); err != nil {
				results[i], revoked = nil, err
			}
		}
		if revoked == nil {
			return protocol.ConditionsResult{Results: results}, nil
		}
		if timeout == 0 {
			return nil, revoked
		}
	}
}
