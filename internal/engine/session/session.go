// Package session joins the terminal core to the state machines, the journal,
// the recorder and the secrets. Handlers build operations from its methods.
//
// The terminal's mutex guards a Session. Methods are called with it held unless
// they say otherwise.
package session

import (
	"errors"
	"os"
	"reflect"

	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/engine/journal"
	"tuitest.example/tui-test/internal/engine/pacing"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/engine/recorder"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/secret"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// Session is one child on one terminal.
type Session struct {
	*terminal.Terminal
	Name   string
	Plan   Plan
	Launch shellinteg.Launch
	Log    *trafficlog.Log
	Hooks  Hooks

	Prompt *prompt.Tracker
	Settle settle.Detector
	Pacer  pacing.Pacer

	Journal  journal.Journal
	Recorder *recorder.Recorder
	Secrets  secret.Store
	Semantic SemanticState
	Bells    Bells
	// Highlights are in rows of the live screen, not of the view.
	Highlights []protocol.Span

	// SeenClipboardWrites is the count of clipboard writes that have been reported to callers.
	SeenClipboardWrites uint64

	attachCount int // of handshakes with inner shells
	history     shellinteg.HistoryFile
	input       inputState
	strict      strictState
	holdCount   int // of assertions in progress that have an explicit duration
	passwords   passwordState
	replay      replayState
	viewTop     *int64 // the line at the top of a view that is scrolled back
	extensions  map[reflect.Type]any
}

// Hooks let features outside this package act on a session's events, with the mutex held.
type Hooks struct {
	OnAssertionFailure func(*Session, *Call, *protocol.Error)
	BeforeClose        func(*Session)
	// HasOnlyCaller reports whether nothing but the waiting call can act on the program.
	HasOnlyCaller func() bool
}

// GetExtension returns the session's value of a handler's own state type. It starts as the zero value.
func GetExtension[T any](s *Session) *T {
	key := reflect.TypeFor[T]()
	if s.extensions[key] == nil {
		s.extensions[key] = new(T)
	}
	return s.extensions[key].(*T)
}

// CheckUsable returns the error for a session that is closed or whose emulator has failed.
func (s *Session) CheckUsable() error {
	if s.IsClosed() {
		return protocol.Errorf(protocol.KindNoSession, "no active session: '%s' was closed", s.Name)
	}
	return s.Fault()
}

// Close ends the waits, the processes and the recording. It takes the mutex.
func (s *Session) Close() error {
	s.Locked(func() {
		s.writeInputLog()
		s.Hooks.BeforeClose(s)
		s.MarkClosed()
	})
	err := s.CloseChild()
	s.history.Remove()
	s.Semantic.close()
	s.Log.Eventf("closed")
	s.Recorder.Close()
	var failed bool
	s.Locked(func() {
		failed = s.Journal.Failed
		s.Release()
	})
	if s.Recorder.Cast != nil && s.Plan.Profile.Recording.Mode == "on-failure" && !failed {
		_ = os.Remove(s.Recorder.GetPath())
	}
	if err != nil {
		return errors.Join(errors.New("failed to close the terminal"), err)
	}
	return nil
}
