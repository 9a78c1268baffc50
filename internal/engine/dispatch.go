package engine

import (
	"cmp"
	"context"
	"runtime/debug"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// handler stores its result through a pointer to the operation's result type.
// Exactly one of its functions is set.
type handler struct {
	op        *protocol.Spec
	onManager func(m *Manager, c *session.Call, result any) error
	// onSession runs with the session's mutex held.
	onSession func(s *session.Session, c *session.Call, result any) error
}

func newHandlerTable(handlers ...handler) map[*protocol.Spec]handler {
	table := make(map[*protocol.Spec]handler, len(handlers))
	for _, h := range handlers {
		table[h.op] = h
	}
	return table
}

// bindManager binds an operation that needs no open session.
func bindManager[A, R any](op protocol.Op[A, R], fn func(*Manager, *session.Call, *A) (R, error)) handler {
	return handler{op: op.Spec, onManager: func(m *Manager, c *session.Call, result any) (err error) {
		*result.(*R), err = fn(m, c, c.Args.(*A))
		return err
	}}
}

// bind binds an operation on a session. If its arguments have a hold duration, it must keep passing for that long.
func bind[A, R any](op protocol.Op[A, R], fn func(*session.Session, *session.Call, *A) (R, error)) handler {
	return handler{op: op.Spec, onSession: func(s *session.Session, c *session.Call, result any) (err error) {
		args := c.Args.(*A)
		run := func() error {
			*result.(*R), err = fn(s, c, args)
			return err
		}
		hold, ok := c.Args.(interface{ GetHoldDuration() *int64 })
		if !ok || hold.GetHoldDuration() == nil {
			return run()
		}
		recheck := *c
		recheck.Timeout = 0
		return s.Hold(c, protocol.Millis(*hold.GetHoldDuration()), run, func() error {
			_, err := fn(s, &recheck, args)
			return err
		})
	}}
}

// bindAction binds an operation that has no result.
func bindAction[A any](op protocol.Op[A, protocol.None], fn func(*session.Session, *session.Call, *A) error) handler {
	return bind(op, func(s *session.Session, c *session.Call, args *A) (protocol.None, error) {
		return protocol.None{}, fn(s, c, args)
	})
}

// bindGetter binds an operation that reads one value.
func bindGetter[T any](op protocol.Op[protocol.None, protocol.Value[T]], get func(*session.Session) T) handler {
	return bind(op, func(s *session.Session, _ *session.Call, _ *protocol.None) (protocol.Value[T], error) {
		return protocol.Value[T]{Value: get(s)}, nil
	})
}

// Handles reports whether a Manager serves an operation.
func Handles(op *protocol.Spec) bool { return getHandlers()[op].op != nil }

// Call serves a request, and stores its result through a pointer to the
// operation's result type. Any error is a *protocol.Error.
func (m *Manager) Call(ctx context.Context, request *protocol.Request, result any) (err error) {
	defer func() {
		if value := recover(); value != nil {
			m.options.Log.Eventf("panic in %s: %v\n%s", request.Op.Name, value, debug.Stack())
			err = protocol.Errorf(protocol.KindInternal, "internal error in %s: %v; the session is still open", request.Op.Command(), value)
		}
	}()
	if err := m.dispatch(&session.Call{Request: request, Context: ctx}, result); err != nil {
		e := protocol.AsError(err)
		e.Localize(request.Caller.GetDialect())
		return e
	}
	return nil
}

func (m *Manager) dispatch(c *session.Call, result any) error {
	h, ok := m.handlers[c.Op]
	if !ok {
		return protocol.Usagef("%s works only on the command line", c.Op.Command())
	}
	if err := cmp.Or(protocol.CheckSessionName(c.Session), protocol.Normalize(c.Args), c.Caller.Artifacts.Validate()); err != nil {
		return err
	}
	if h.onManager != nil {
		return h.onManager(m, c, result)
	}
	return m.runOnSession(c, func(s *session.Session) error { return h.onSession(s, c, result) })
}

// runOnSession runs fn as a step of the call's session, with its mutex held.
func (m *Manager) runOnSession(c *session.Call, fn func(*session.Session) error) (err error) {
	s := m.findSession(c.Session)
	if s == nil {
		return protocol.NoSession(c.Session)
	}
	s.Locked(func() {
		if err = s.CheckUsable(); err == nil {
			c.Timeout = s.GetTimeout(c.Request)
			err = s.RunStep(c, func() error { return fn(s) })
		}
	})
	return err
}
