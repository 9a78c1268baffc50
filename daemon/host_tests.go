package daemon

import (
	"context"
	"slices"
	"sync"

	"tuitest.example/tui-test/internal/artifact/hostrun"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/protocol"
)

// hostTests tracks the running tests of the test runner that owns a Server.
type hostTests struct {
	server *Server

	mu        sync.Mutex
	byID      map[string]*hostTest
	bySession map[string]*hostTest
}

type hostTest struct {
	sessionNames   []string
	closedSessions []hostrun.Session
	hold           *hold
}

func newHostTests(server *Server) *hostTests {
	h := &hostTests{server: server, byID: map[string]*hostTest{}, bySession: map[string]*hostTest{}}
	server.added[protocol.ReportAddSession.Spec] = h.addSession
	Handle(server, protocol.ReportAddTest, h.addTest)
	Handle(server, protocol.ReportWrite, func(_ context.Context, caller protocol.Caller, args *protocol.ReportRun) (protocol.ReportOutput, error) {
		return hostrun.WriteReports(caller, *args), nil
	})
	Handle(server, protocol.HoldTest, h.startHold)
	Handle(server, protocol.WaitForRelease, h.waitForRelease)
	return h
}

func (h *hostTests) addSession(_ context.Context, request *protocol.Request, _ any) error {
	testID := request.Args.(*protocol.TestReference).TestID
	h.mu.Lock()
	if h.byID[testID] == nil {
		h.byID[testID] = &hostTest{}
	}
	test := h.byID[testID]
	if h.bySession[request.Session] != test {
		test.sessionNames, h.bySession[request.Session] = append(test.sessionNames, request.Session), test
	}
	h.mu.Unlock()
	return h.observeSession(request.Session)
}

// observeSession collects the trace of the current session of a name, if that name belongs to a test.
func (h *hostTests) observeSession(name string) error {
	h.mu.Lock()
	test := h.bySession[name]
	h.mu.Unlock()
	if test == nil {
		return nil
	}
	return h.server.sessions.ObserveTrace(name, func(t *trace.Trace, mask func(string) string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		test.closedSessions = append(test.closedSessions, hostrun.Session{Trace: t, Mask: mask})
	})
}

func (h *hostTests) addTest(_ context.Context, caller protocol.Caller, args *protocol.ReportTestArgs) (protocol.ReportOutput, error) {
	var sessions []hostrun.Session
	h.mu.Lock()
	if test := h.byID[args.TestID]; test != nil {
		sessions = slices.Clone(test.closedSessions)
		delete(h.byID, args.TestID)
		for _, name := range test.sessionNames {
			if h.bySession[name] == test {
				delete(h.bySession, name)
			}
		}
	}
	h.mu.Unlock()
	return hostrun.AddTest(caller, args, sessions), nil
}
