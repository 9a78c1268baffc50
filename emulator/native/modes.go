package native

import (
	"slices"

	"tuitest.example/tui-test/emulator"
)

// modeSet holds the modes that are plain switches.
type modeSet uint64

const (
	modeKeyboardLock modeSet = 1 << iota
	modeInsert
	modeNoLocalEcho
	modeNewline
	modeCursorKeys
	modeWideColumns
	modeReverseVideo
	modeAutowrap
	modeCursorVisible
	modeAllowColumns
	modeTabWraps
	modeReverseWrap
	modeKeypad
	modeSideMargins
	modeFocusEvents
	modeAlternateScroll
	modeReverseWrapAll
	modeBracketedPaste
	modeColorSchemeUpdates
	modeInBandResize
	firstInertMode

	defaultModes = modeNoLocalEcho | modeAutowrap | modeCursorVisible
)

// inertModes are the private modes that are remembered and reported, but that
// change nothing here.
var inertModes = [...]int{4, 12, 18, 19, 35, 42, 44, 67, 1034, 1036, 1039, 1042, 1043}

func (m *modeSet) set(mode modeSet, on bool) {
	*m &^= mode
	if on {
		*m |= mode
	}
}

func ansiMode(n int) modeSet {
	switch n {
	case 2:
		return modeKeyboardLock
	case 4:
		return modeInsert
	case 12:
		return modeNoLocalEcho
	case 20:
		return modeNewline
	}
	return 0
}

func privateMode(n int) modeSet {
	switch n {
	case 1:
		return modeCursorKeys
	case 3:
		return modeWideColumns
	case 5:
		return modeReverseVideo
	case 7:
		return modeAutowrap
	case 25:
		return modeCursorVisible
	case 40:
		return modeAllowColumns
	case 41:
		return modeTabWraps
	case 45:
		return modeReverseWrap
	case 66:
		return modeKeypad
	case 69:
		return modeSideMargins
	case 1004:
		return modeFocusEvents
	case 1007:
		return modeAlternateScroll
	case 1045:
		return modeReverseWrapAll
	case 2004:
		return modeBracketedPaste
	case 2031:
		return modeColorSchemeUpdates
	case 2048:
		return modeInBandResize
	}
	if i := slices.Index(inertModes[:], n); i >= 0 {
		return firstInertMode << i
	}
	return 0
}

// setPrivateMode handles DECSET and DECRST.
func (t *Terminal) setPrivateMode(n int, on bool) {
	switch n {
	case 3:
		// DECCOLM has its side effects, but the session owns the size.
		if t.modes&modeAllowColumns == 0 {
			return
		}
		t.wipeRows(0, t.rows)
		t.resetMargins()
		t.moveTo(0, 0)
	case 6:
		t.origin = on
		t.moveTo(0, 0)
	case 69:
		if t.level < vt420 {
			return
		}
		if !on {
			t.margins.left, t.margins.right = 0, t.cols-1
		}
	case 47:
		t.showAlternate(on)
	case 1047:
		if !on && t.grid == &t.alternate {
			t.wipeRows(0, t.rows)
		}
		t.showAlternate(on)
	case 1048:
		t.saveOrRestoreCursor(on)
	case 1049:
		if on {
			t.saveOrRestoreCursor(true)
			t.showAlternate(true)
			t.eraseDisplay(2, false)
		} else {
			t.showAlternate(false)
			t.saveOrRestoreCursor(false)
		}
	case 2026:
		t.synchronize(on)
		return
	case 2048:
		if on {
			t.window.ReportSize(t.cols, t.rows)
		}
	}
	if mode := privateMode(n); mode != 0 {
		t.modes.set(mode, on)
	} else {
		t.mouse.Switch(n, on)
	}
}

func (t *Terminal) saveOrRestoreCursor(save bool) {
	if save {
		t.saved = t.cursor
	} else {
		t.restoreCursor()
	}
}

// isPrivateModeSet also reports whether the mode is one that can be switched.
func (t *Terminal) isPrivateModeSet(n int) (on, known bool) {
	switch n {
	case 6:
		return t.origin, true
	case 47, 1047, 1049:
		return t.grid == &t.alternate, true
	case 1048:
		return t.saved != cursor{}, true
	case 2026:
		return t.frameOpen, true
	}
	if mode := privateMode(n); mode != 0 {
		return t.modes&mode != 0, true
	}
	return t.mouse.IsSet(n)
}

// saveModes handles XTSAVE.
func (t *Terminal) saveModes(numbers []uint16) {
	if t.savedModes == nil {
		t.savedModes = map[int]bool{}
	}
	for _, n := range numbers {
		if on, known := t.isPrivateModeSet(int(n)); known {
			t.savedModes[int(n)] = on
		}
	}
}

// restoreModes handles XTRESTORE.
func (t *Terminal) restoreModes(numbers []uint16) {
	for _, n := range numbers {
		if on, saved := t.savedModes[int(n)]; saved {
			t.setPrivateMode(int(n), on)
		}
	}
}

// reportMode handles DECRQM, which came with the VT300.
func (t *Terminal) reportMode(n int, private bool) {
	if t.level < 3 {
		return
	}
	on, known := t.modes&ansiMode(n) != 0, ansiMode(n) != 0
	if private {
		on, known = t.isPrivateModeSet(n)
	}
	t.window.ReportMode(n, private, on, known)
}

func (t *Terminal) inputModes() emulator.Modes {
	return emulator.Modes{
		AlternateScreen:       t.grid == &t.alternate,
		AlternateScroll:       t.modes&modeAlternateScroll != 0,
		ApplicationCursorKeys: t.modes&modeCursorKeys != 0,
		ApplicationKeypad:     t.modes&modeKeypad != 0,
		BracketedPaste:        t.modes&modeBracketedPaste != 0,
		ColorSchemeUpdates:    t.modes&modeColorSchemeUpdates != 0,
		FocusEvents:           t.modes&modeFocusEvents != 0,
		InBandResize:          t.modes&modeInBandResize != 0,
		Insert:                t.modes&modeInsert != 0,
		Newline:               t.modes&modeNewline != 0,
		Origin:                t.origin,
		ReverseVideo:          t.modes&modeReverseVideo != 0,
		Wraparound:            t.modes&modeAutowrap != 0,
		Mouse:                 t.mouse.Mode,
		MouseEncoding:         t.mouse.Encoding,
		KittyFlags:            t.kitty.Flags,
		ModifyOtherKeys:       t.modifyOtherKeys,
	}
}
