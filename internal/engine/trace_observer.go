package engine

import (
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/engine/handler/traces"
	"tuitest.example/tui-test/protocol"
)

// ObserveTrace registers onFinish, which replaces Options.Traced when an open session closes or
// restarts. mask redacts that session's secrets in any text.
func (m *Manager) ObserveTrace(name string, onFinish func(t *trace.Trace, mask func(string) string)) error {
	s := m.findSession(name)
	if s == nil {
		return protocol.NoSession(name)
	}
	s.Locked(func() { traces.Subscribe(s, func(t *trace.Trace) { onFinish(t, s.Secrets.Stored.String) }) })
	return nil
}
