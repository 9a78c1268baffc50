package bridge

import (
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
)

// Terminal is an emulator.Emulator.
type Terminal struct {
	screen // what readers see

	backend          Backend
	native           *native.Terminal
	tokenizer        tokenizer
	mirror           mirror
	uncollectedBytes int
	markCount        int // zero-width characters since the last other one
	feeds            uint64
}

var _ emulator.Emulator = (*Terminal)(nil)

// New returns a blank terminal. If the backend's Core can fail to start, check Err.
func New(backend Backend, config emulator.Config) *Terminal {
	t := &Terminal{backend: backend, native: native.New(emulator.Config{Cols: config.Cols, Rows: config.Rows, Palette: config.Palette})}
	size := t.native.State()
	t.mirror = mirror{core: backend.NewCore(size.Cols, size.Rows), historyLimit: max(config.Scrollback, 0)}
	t.publish()
	return t
}

// Err returns the error with which the Core failed to start.
func (t *Terminal) Err() error { return t.mirror.core.Err() }

// Feed implements emulator.Emulator.
func (t *Terminal) Feed(p []byte) {
	t.feeds++
	for len(p) > 0 {
		p = p[t.advance(p):]
	}
	t.publish()
}

// publish shows readers the current state. In an open frame, the rows and the cursor stay as they were.
func (t *Terminal) publish() {
	m, state := &t.mirror, t.native.State()
	if state.FrameOpen {
		state.Cursor, state.Modes.AlternateScreen = t.state.Cursor, t.state.Modes.AlternateScreen
		state.History, state.Scrolled = t.state.History, t.state.Scrolled
	} else {
		if m.readScreen(t.native); m.core.Err() != nil {
			t.restartCore(state)
		}
		t.rows, t.history = m.publish(t.feeds)
		state.Cursor.X, state.Cursor.Y = min(m.status.CursorX, state.Cols-1), min(m.status.CursorY, state.Rows-1)
		state.Modes.AlternateScreen, state.History, state.Scrolled = m.status.IsAlternate, len(t.history), m.scrolled
	}
	state.Feeds = t.feeds
	t.state, t.palette = state, t.native.Palette()
}

// restartCore replaces a Core that has crashed, and draws the native terminal's
// screen in the new one. The history may have a gap, so it counts as dropped.
func (t *Terminal) restartCore(state emulator.State) {
	m := &t.mirror
	m.core.Close()
	*m = mirror{
		core:         t.backend.NewCore(state.Cols, state.Rows),
		historyLimit: m.historyLimit, lastID: m.lastID, scrolled: max(m.scrolled, state.Scrolled),
	}
	m.core.Write(emulator.Dump(t.native))
	m.readScreen(t.native)
}

// TakeReplies implements emulator.Emulator.
func (t *Terminal) TakeReplies() []byte { return t.native.TakeReplies() }

// Resize implements emulator.Emulator.
func (t *Terminal) Resize(cols, rows int) {
	t.feeds++
	t.native.Resize(cols, rows)
	if size := t.native.State(); size.Cols != t.state.Cols || size.Rows != t.state.Rows {
		t.mirror.resize(size.Cols, size.Rows)
	}
	t.publish()
}

// SetProfile implements emulator.Emulator.
func (t *Terminal) SetProfile(profile emulator.Palette) {
	t.native.SetProfile(profile)
	t.Feed(nil)
}

// DrawingState implements emulator.Emulator.
func (t *Terminal) DrawingState() emulator.DrawingState { return t.native.DrawingState() }

// ReleaseFrame implements emulator.Emulator. Showing a frame counts in State.Feeds.
func (t *Terminal) ReleaseFrame() {
	if t.state.FrameOpen {
		t.native.ReleaseFrame()
		t.Feed(nil)
	}
}

// Snapshot implements emulator.Emulator.
func (t *Terminal) Snapshot() emulator.Screen {
	s := t.screen
	s.history, s.state.History = nil, 0
	return &s
}

// Close implements emulator.Emulator.
func (t *Terminal) Close() { t.mirror.core.Close() }
