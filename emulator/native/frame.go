package native

import "bytes"

// measureClosedFrames returns the length of the prefix of p that leaves no frame open: up to the
// last sequence that closes one.
func measureClosedFrames(p []byte) (n int) {
	const introducer, closing = "\x1b[", "?2026l" // '?' is rarer than ESC, so quicker to find
	for at := 0; ; {
		i := bytes.Index(p[at:], []byte(closing))
		if i < 0 {
			return n
		}
		whole := bytes.HasSuffix(p[:at+i], []byte(introducer))
		if at += i + len(closing); whole {
			n = at
		}
	}
}

// synchronize handles mode 2026.
func (t *Terminal) synchronize(open bool) {
	switch {
	case open == t.frameOpen:
	case !open:
		t.frames++
		t.closeFrame()
	default:
		if t.frameOpen = true; !t.framesClose {
			t.history.pinned = true
			t.frame = &view{state: t.State(), lines: t.packRows(), history: t.history}
		}
	}
}

// ReleaseFrame implements emulator.Emulator. Showing a frame counts in State.Feeds.
func (t *Terminal) ReleaseFrame() {
	if t.frame != nil {
		t.feeds++
		t.closeFrame()
	}
}

// closeFrame sets the version of the rows drawn in the frame, as readers first see them now.
func (t *Terminal) closeFrame() {
	if t.frameOpen = false; t.frame == nil {
		return
	}
	for y, r := range t.visible {
		if r.flags&packed == 0 {
			t.edit(y)
		}
	}
	scrolled := int(min(t.history.scrolled-t.frame.history.scrolled, int64(t.history.len())))
	for y := -scrolled; y < 0; y++ {
		if h := t.history.header(y); h.version >= t.frame.state.Feeds {
			h.version = t.feeds
		}
	}
	t.frame, t.history.pinned = nil, false
}
