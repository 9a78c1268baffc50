package engine

import (
	"context"
	"maps"
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

func TestAPanicFailsOneRequestAndKeepsTheSession(t *testing.T) {
	m := NewManager(Options{Home: paths.At(t.TempDir())})
	defer m.Close()
	do := func(op *protocol.Spec, args, result any) error {
		return m.Call(t.Context(), &protocol.Request{Op: op, Session: "s", Args: args}, result)
	}
	if err := do(protocol.Run.Spec, &protocol.RunArgs{Program: testenv.Need(t, "cat")}, &protocol.OpenResult{}); err != nil {
		t.Fatal(err)
	}
	faulty := protocol.Op[protocol.None, protocol.None]{Spec: &protocol.Spec{Name: "faulty"}}
	m.handlers = maps.Clone(m.handlers)
	m.handlers[faulty.Spec] = bindAction(faulty, func(s *session.Session, _ *session.Call, _ *protocol.None) error {
		s.Unlocked(func() { panic("boom") })
		return nil
	})

	err := do(faulty.Spec, &protocol.None{}, &protocol.None{})
	if err == nil || protocol.AsError(err).Kind.ExitCode() != 5 || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
	if err := do(protocol.GetText.Spec, &protocol.TextArgs{}, &protocol.Text{}); err != nil {
		t.Errorf("afterwards: %v", err)
	}
}

func TestACancelledEnterLeavesNoCommandPending(t *testing.T) {
	testenv.Need(t, "bash")
	m := NewManager(Options{Home: paths.At(t.TempDir())})
	defer m.Close()
	term := &client.Terminal{Transport: m, Session: "s"}
	if _, err := client.Call(t.Context(), term, protocol.Open, protocol.OpenArgs{Shell: "bash", NoRC: true}); err != nil {
		t.Fatal(err)
	}
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	for range 50 {
		_, _ = client.Call(gone, term, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"Enter"}}) // sent or not
		if _, err := client.Call(t.Context(), term, protocol.Exec, protocol.ExecArgs{Command: "true"}); err != nil {
			t.Fatal(err)
		}
	}
}
