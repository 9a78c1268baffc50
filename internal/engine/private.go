package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/engine/handler/images"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// Limits on the recordings of closed sessions that a Private retains.
const (
	maxClosedRecordings     = 1024
	maxClosedRecordingBytes = 512 << 20
)

// Private is a Manager whose sessions belong to this process alone. It records them in its own
// directory, which Close deletes. If the process dies first, the next NewPrivate deletes it.
type Private struct {
	*Manager
	owner *flock.Flock // held for as long as the directory is in use

	mu    sync.Mutex
	paths map[string]string // each name's latest recording
	ended []endedRecording  // oldest first
	bytes int64             // of those
}

type endedRecording struct {
	session string
	size    int64
}

// NewPrivate returns a Private with no sessions.
func NewPrivate(h paths.Home) (*Private, error) {
	root := filepath.Join(h.Recordings, "native")
	if err := errors.Join(paths.MakePrivate(h.Recordings), paths.MakePrivate(root)); err != nil {
		return nil, err
	}
	owner, err := lockNewDirectory(root)
	if err != nil {
		return nil, err
	}
	go removeUnlockedDirectories(root)
	h.Recordings = getLockedDirectory(owner)
	return &Private{Manager: NewManager(Options{Home: h}), owner: owner, paths: map[string]string{}}, nil
}

// Call is Manager.Call.
func (p *Private) Call(ctx context.Context, req *protocol.Request, result any) error {
	if req.Op == protocol.ReadRecording.Spec && p.findSession(req.Session) == nil {
		p.mu.Lock()
		path := p.paths[req.Session]
		p.mu.Unlock()
		return readCast(req.Session, path, result.(*protocol.RecordingText))
	}
	if closing, ok := req.Args.(*protocol.CloseArgs); ok && closing.All {
		for _, name := range p.Names() {
			defer p.noteRecording(name)
		}
	} else if ok || req.Op.Spawns {
		defer p.noteRecording(req.Session)
	}
	err := p.Manager.Call(ctx, req, result)
	if opened, ok := result.(*protocol.OpenResult); ok && err != nil && opened.Recording != "" { // the session timed out and was closed
		p.mu.Lock()
		defer p.mu.Unlock()
		p.paths[req.Session] = opened.Recording
	}
	return err
}

// noteRecording records a session's start or end, and enforces the retention limits.
func (p *Private) noteRecording(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.removeFromEnded(name)
	if s := p.findSession(name); s != nil {
		s.Locked(func() { p.paths[name] = s.Recorder.GetPath() })
		return
	}
	ended := endedRecording{session: name}
	if info, err := os.Stat(p.options.Home.Recording("", name)); err == nil {
		ended.size = info.Size()
	}
	p.ended, p.bytes = append(p.ended, ended), p.bytes+ended.size
	for len(p.ended) > maxClosedRecordings || p.bytes > maxClosedRecordingBytes && len(p.ended) > 1 {
		p.deleteRecording(p.ended[0].session)
	}
}

func (p *Private) removeFromEnded(name string) {
	if i := slices.IndexFunc(p.ended, func(r endedRecording) bool { return r.session == name }); i >= 0 {
		p.bytes -= p.ended[i].size
		p.ended = slices.Delete(p.ended, i, i+1)
	}
}

func (p *Private) deleteRecording(name string) {
	p.removeFromEnded(name)
	delete(p.paths, name)
	_ = os.Remove(p.options.Home.Recording("", name)) // never one in a directory that the caller chose
}

// Close ends every session, and deletes their recordings.
func (p *Private) Close() error {
	defer removeLockedDirectory(p.owner)
	return p.Manager.Close()
}

func (m *Manager) readRecording(c *session.Call, _ *protocol.None) (text protocol.RecordingText, err error) {
	var live protocol.Path
	if err := m.runOnSession(c, func(s *session.Session) (err error) {
		live, err = images.FlushRecording(s, c, nil)
		return err
	}); err != nil {
		return text, err
	}
	err = readCast(c.Session, live.Path, &text)
	return text, err
}

func readCast(session, path string, into *protocol.RecordingText) error {
	var text strings.Builder
	switch err := cast.Copy(&text, path); {
	case errors.Is(err, fs.ErrNotExist):
		return protocol.Errorf(protocol.KindNoSession, "no recording for session '%s'", session)
	case err != nil:
		return protocol.AsError(err)
	}
	into.Text = text.String()
	return nil
}
