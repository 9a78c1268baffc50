package transcript

import (
	"bytes"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// sequenceState says whether a position in the output is inside an escape sequence.
type sequenceState uint8

const (
	outsideSequence sequenceState = iota
	afterEscape
	inIntermediates
	inCSI
	inOSC
	inControlString // DCS, APC, PM or SOS, which BEL does not end
)

// advance returns the state after p. Only its last ESC matters, since one ends any sequence.
func (s sequenceState) advance(p []byte) sequenceState {
	if bytes.IndexByte(p, ansi.ESC) >= 0 { // much faster than LastIndexByte on plain text
		s, p = afterEscape, p[bytes.LastIndexByte(p, ansi.ESC)+1:]
	}
	s, _ = s.skip(p)
	return s
}

// skip returns the size of the rest of the sequence in p, and the state there.
func (s sequenceState) skip(p []byte) (_ sequenceState, size int) {
	for ; s != outsideSequence && size < len(p); size++ {
		s = s.step(p[size])
	}
	return s, size
}

func (s sequenceState) step(b byte) sequenceState {
	switch {
	case b == ansi.ESC:
		return afterEscape
	case b == ansi.CAN, b == ansi.SUB, s == inOSC && b == ansi.BEL, s == inCSI && b >= '@':
		return outsideSequence
	case s > inIntermediates, b < ' ':
		return s
	case b < '0':
		return inIntermediates
	case s == inIntermediates:
		return outsideSequence
	}
	switch b {
	case '[':
		return inCSI
	case ']':
		return inOSC
	case 'P', '_', '^', 'X':
		return inControlString
	}
	return outsideSequence
}

// FindBoundary returns the first offset in [from, to] that is still held and is
// outside any escape sequence or character, or else to.
func (b *Buffer) FindBoundary(from, to int64) int64 {
	from = min(max(from, b.end-Limit), to)
	state, offset := b.oldestState, b.getOldestOffset()
	for offset < from {
		part := b.getPart(offset, from)
		state, offset = state.advance(part), offset+int64(len(part))
	}
	for from < to && state != outsideSequence {
		var size int
		state, size = state.skip(b.getPart(from, to))
		from += int64(size)
	}
	for limit := min(from+utf8.UTFMax-1, to); from < limit && !utf8.RuneStart(b.getPart(from, to)[0]); {
		from++
	}
	return from
}
