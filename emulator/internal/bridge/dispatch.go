package bridge

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"
)

const synchronizedOutputMode = 2026

func (t *Terminal) dispatchText(text []byte) {
	t.native.Feed(text)
	t.mirror.core.Write(t.dropExcessMarks(text))
	t.countOutput(len(text))
}

// dropExcessMarks cuts a run of zero-width characters that a cell could not
// report anyway. Rio's time and memory are quadratic in the length of one.
func (t *Terminal) dropExcessMarks(text []byte) []byte {
	if !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf }) {
		t.markCount = 0
		return text
	}
	return bytes.Map(func(character rune) rune {
		if character < '\u0300' || !unicode.In(character, unicode.Mn, unicode.Me, unicode.Cf) {
			t.markCount = 0
		} else if t.markCount++; t.markCount > maxClusterBytes/2 {
			return -1
		}
		return character
	}, text)
}

// countOutput collects the history at intervals, which bounds the rows that the Core holds.
func (t *Terminal) countOutput(length int) {
	if t.uncollectedBytes += length; t.uncollectedBytes >= maxTokenBytes {
		t.uncollectedBytes = 0
		t.mirror.collectHistory()
	}
}

// forwardSequence passes a sequence to both terminals.
func (t *Terminal) forwardSequence(s *Sequence) {
	t.native.Feed(s.Bytes)
	t.mirror.core.WriteSequence(s)
	t.countOutput(len(s.Bytes))
}

func (t *Terminal) dispatchSequence(s *Sequence) {
	switch {
	case s.IsCSI:
		t.dispatchCSI(s)
	case string(s.Bytes) == "\x1bZ": // DECID
		t.reportAttributes(s)
	case string(s.Bytes) == "\x1bc": // RIS
		m := &t.mirror
		m.collectHistory()
		t.forwardSequence(s)
		m.main, m.alternate, m.history, m.coreHistoryLength = nil, nil, nil, 0
	default:
		t.forwardSequence(s)
	}
}

func (t *Terminal) dispatchCSI(s *Sequence) {
	switch final := s.Final; {
	case final == 'y' && s.Intermediate == '*', final == '|' && s.Intermediate == '#':
		// DECRQCRA and XTREPORTSGR would describe the native terminal's cells.
	case final == 'p' && s.Intermediate == '$' && s.Prefix == '?' && slices.Contains(t.backend.UnsupportedModes, s.GetParam(0, 0)):
		t.native.QueueReply(fmt.Sprintf("\x1b[?%d;0$y", s.GetParam(0, 0)))
	case s.Intermediate != 0:
		t.forwardSequence(s)
	case final == 'c':
		t.reportAttributes(s)
	case final == 'n' && s.GetParam(0, 0) == 6:
		t.reportCursor(s.Prefix == '?')
	case final == 'n', final == 't':
		t.native.Feed(s.Bytes)
	case (final == 'h' || final == 'l') && s.Prefix == '?':
		for _, mode := range s.Params {
			t.setPrivateMode(mode, final)
		}
	case final == 'J':
		t.eraseDisplay(s)
	case final == 'S', final == 'M', final == 'b': // SU, DL and REP scroll many rows with few bytes
		t.forwardSequence(s)
		t.mirror.collectHistory()
	default:
		t.forwardSequence(s)
	}
}

// reportAttributes answers DA1, DA2 and DA3.
func (t *Terminal) reportAttributes(s *Sequence) {
	switch {
	case s.Prefix == 0 && t.backend.PrimaryAttributes != "" && s.GetParam(0, 0) == 0:
		t.native.QueueReply("\x1b[?" + t.backend.PrimaryAttributes + "c")
	case s.Prefix == '>' && t.backend.SecondaryAttributes != "" && s.GetParam(0, 0) == 0:
		t.native.QueueReply("\x1b[>" + t.backend.SecondaryAttributes + "c")
	default:
		t.native.Feed(s.Bytes)
	}
}

// reportCursor answers DSR 6 with the Core's cursor position.
func (t *Terminal) reportCursor(isPrivate bool) {
	t.mirror.collectHistory()
	state := t.native.State()
	x, y := min(t.mirror.status.CursorX, state.Cols-1), t.mirror.status.CursorY
	if state.Modes.Origin {
		margins := t.native.DrawingState().Margins
		x, y = max(x-margins.Left, 0), max(y-margins.Top, 0)
	}
	t.native.ReportCursorAt(isPrivate, x, y)
}

// setPrivateMode handles one parameter of DECSET or DECRST.
func (t *Terminal) setPrivateMode(mode int, final byte) {
	s := &Sequence{Bytes: fmt.Appendf(nil, "\x1b[?%d%c", mode, final), IsCSI: true, Prefix: '?', Final: final, Params: []int{mode}}
	switch {
	case slices.Contains(t.backend.UnsupportedModes, mode):
	case mode == synchronizedOutputMode:
		if final == 'h' {
			t.publish()
		}
		t.native.Feed(s.Bytes)
	case mode == 47 || mode == 1047 || mode == 1049:
		// A Core reports the history only while the main screen is showing.
		t.mirror.collectHistory()
		t.forwardSequence(s)
		t.mirror.collectHistory()
	default:
		t.forwardSequence(s)
	}
}

// eraseDisplay handles ED. Some emulators move the erased rows to the history.
func (t *Terminal) eraseDisplay(s *Sequence) {
	m := &t.mirror
	m.collectHistory()
	t.forwardSequence(s)
	m.collectHistory()
	switch extent := s.GetParam(0, 0); {
	case extent == 2, extent == 0 && m.status.CursorX == 0 && m.status.CursorY == 0:
		*m.getVisibleRows() = nil
	case extent == 3 && !m.status.IsAlternate:
		m.history = nil
	}
}
