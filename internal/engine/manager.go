// Package engine serves every operation on sessions. A Manager holds sessions by
// name, and handlers.go maps each operation to its handler. docs/architecture.md
// describes the subpackages.
package engine

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// Options configures a Manager and its sessions.
type Options struct {
	Home paths.Home
	Log  *trafficlog.Log // may be nil
	// Tree is pty.Options.Tree, for a Manager that holds one session at a time.
	Tree string
	// Traced, if set, receives the trace of each session as it closes.
	Traced func(*trace.Trace)
	// Sequential means that calls never overlap, as in a test file.
	Sequential bool
}

// Manager holds sessions by name. It is safe for concurrent use, and is the
// in-process transport of package client.
type Manager struct {
	options    Options
	handlers   map[*protocol.Spec]handler
	workspaces sync.Map // id to *session.Workspace

	mu        sync.Mutex
	sessions  map[string]*session.Session
	replacing map[string]chan struct{} // names whose session is being started or closed
	closed    bool
	feeds     []*Feed
}

// NewManager returns a Manager with no sessions.
func NewManager(options Options) *Manager {
	return &Manager{options: options, handlers: getHandlers(), sessions: map[string]*session.Session{}, replacing: map[string]chan struct{}{}}
}

func (m *Manager) findSession(name string) *session.Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[name]
}

func (m *Manager) hasOnlyCaller() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.options.Sequential && len(m.sessions) == 1
}

// replaceSession swaps a name's session for the one that replace returns, which
// may be the same or nil. Only one replacement runs at a time for each name.
func (m *Manager) replaceSession(name string, replace func(old *session.Session) (*session.Session, error)) (s *session.Session, err error) {
	m.mu.Lock()
	for m.replacing[name] != nil {
		earlier := m.replacing[name]
		m.mu.Unlock()
		<-earlier
		m.mu.Lock()
	}
	done := make(chan struct{})
	m.replacing[name], s = done, m.sessions[name]
	m.mu.Unlock()
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.sessions[name] = s; s == nil {
			delete(m.sessions, name)
		}
		m.addToFeeds(s)
		delete(m.replacing, name)
		close(done)
	}()
	return replace(s)
}

// Names lists the sessions in order.
func (m *Manager) Names() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]string{}, slices.Sorted(maps.Keys(m.sessions))...)
}

// Live reports whether a session's child is running.
func (m *Manager) Live(name string) bool {
	s := m.findSession(name)
	return s != nil && s.IsRunning()
}

// Close closes every session, and refuses to start more.
func (m *Manager) Close() error {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	defer m.removeAllWorkspaces()
	return m.removeAllSessions()
}

func (m *Manager) removeAllSessions() error {
	m.mu.Lock()
	names := slices.AppendSeq(slices.Collect(maps.Keys(m.sessions)), maps.Keys(m.replacing))
	m.mu.Unlock()
	errs := make([]error, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		wg.Go(func() { errs[i] = m.removeSession(name) })
	}
	wg.Wait()
	return errors.Join(errs...)
}

func (m *Manager) removeSession(name string) error {
	_, err := m.replaceSession(name, func(old *session.Session) (*session.Session, error) {
		if old == nil {
			return nil, nil
		}
		return nil, old.Close()
	})
	return err
}
