package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// sessions is what the server remembers of the sessions that its clients have named.
type sessions struct {
	base        client.Terminal
	maxCount    int
	idleTimeout time.Duration

	opening sync.Mutex // held from counting the sessions until a new one is counted

	mu     sync.Mutex
	byName map[string]*session
}

type session struct {
	*client.Terminal
	actSemaphore chan struct{} // held by the one call that is acting

	// ranCommand means that the last input was a command at a shell's prompt. actSemaphore guards it.
	ranCommand bool

	daemonPID   int               // its pid, if this server opened the session
	closeReason string            // why it was closed, if no client asked for that
	seen        map[string]string // each client's last revision
	calls       int
	idle        *time.Timer
}

func (all *sessions) terminal(name string) *client.Terminal {
	t := all.base
	t.Session, t.MCP = name, true
	return &t
}

func (all *sessions) enter(name string) *session {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.byName[name]
	if s == nil {
		s = &session{Terminal: all.terminal(name), actSemaphore: make(chan struct{}, 1), seen: map[string]string{}}
		all.byName[name] = s
	}
	if s.calls++; s.idle != nil {
		s.idle.Stop()
	}
	return s
}

func (all *sessions) leave(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	switch s.calls--; {
	case s.calls > 0:
	case s.daemonPID != 0 && all.idleTimeout > 0:
		s.idle = time.AfterFunc(all.idleTimeout, func() {
			_ = all.closeIfOwned(s, fmt.Sprintf("it was closed after %s without a call", all.idleTimeout)) // no client is waiting for the result
		})
	case s.daemonPID == 0 && s.closeReason == "" && len(s.seen) == 0:
		delete(all.byName, s.Session)
	}
}

func (all *sessions) getSeen(s *session, client string) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return s.seen[client]
}

func (all *sessions) setSeen(s *session, client, revision string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.seen[client] = revision
}

// reset clears a session's record.
func (all *sessions) reset(s *session, daemon int, isClosed string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.daemonPID, s.closeReason = daemon, isClosed
	clear(s.seen)
}

// isUnused reports whether no client can depend on a session's contents.
func (all *sessions) isUnused(s *session) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return s.daemonPID == 0 && s.closeReason == "" && len(s.seen) == 0
}

func (all *sessions) describeMissing(s *session) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s.closeReason != "" {
		return fmt.Sprintf("there is no session '%s': %s; start another with open", s.Session, s.closeReason)
	}
	return fmt.Sprintf("there is no session '%s'; start one with open", s.Session)
}

// listOwned lists the sessions that this server opened.
func (all *sessions) listOwned() []*session {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(all.byName)), func(s *session) bool { return s.daemonPID == 0 })
}

// isStillOwned reports whether a name has not been closed, or opened again, by someone else.
func (all *sessions) isStillOwned(ctx context.Context, s *session) bool {
	status, err := client.Call(ctx, s.Terminal, protocol.DaemonStatus, protocol.None{})
	all.mu.Lock()
	defer all.mu.Unlock()
	return err == nil && status.PID == s.daemonPID
}

// open runs spawn unless the session limit is reached, and owns the new session.
func (all *sessions) open(ctx context.Context, s *session, spawn func() (protocol.OpenResult, error)) error {
	all.opening.Lock()
	defer all.opening.Unlock()
	others := slices.DeleteFunc(all.listOwned(), func(o *session) bool { return o == s })
	if len(others) >= all.maxCount {
		if others = slices.DeleteFunc(others, func(o *session) bool { return !all.isStillOwned(ctx, o) }); len(others) >= all.maxCount {
			return protocol.Usagef("this server has %d sessions open, which is its limit; close one with the session tool", len(others))
		}
	}
	opened, err := spawn()
	if err == nil && !opened.Reused {
		all.reset(s, opened.PID, "")
	}
	return err
}

func (all *sessions) closeIfOwned(s *session, why string) (err error) {
	ctx := context.Background()
	if all.isStillOwned(ctx, s) {
		all.reset(s, 0, why)
		_, err = client.Call(ctx, s.Terminal, protocol.Close, protocol.CloseArgs{})
	}
	return err
}

func (all *sessions) closeOwned() error {
	all.opening.Lock()
	defer all.opening.Unlock()
	own := all.listOwned()
	errs := make([]error, len(own))
	var wg sync.WaitGroup
	for i, s := range own {
		wg.Go(func() { errs[i] = all.closeIfOwned(s, "the server is stopping") })
	}
	wg.Wait()
	return errors.Join(errs...)
}
