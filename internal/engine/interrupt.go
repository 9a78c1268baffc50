package engine

import (
	"tuitest.example/tui-test/internal/engine/handler/input"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// interruptSession succeeds without a session, so that cleanup code can call it unconditionally.
func (m *Manager) interruptSession(c *session.Call, args *protocol.None) (protocol.None, error) {
	return protocol.None{}, protocol.IgnoreNoSession(m.runOnSession(c, func(s *session.Session) error {
		s.CancelWaits()
		return input.Kill(s, c, args)
	}))
}
