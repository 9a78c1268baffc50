package bridge

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator/internal/xterm"
	"tuitest.example/tui-test/internal/sys/utf8x"
)

// Sequence is a complete escape sequence or control sequence (CSI).
type Sequence struct {
	Bytes                       []byte
	IsCSI                       bool
	Prefix, Intermediate, Final byte
	Params                      []int // a missing one is 0
}

// GetParam returns the parameter at index, or fallback if it is missing or zero.
func (s *Sequence) GetParam(index, fallback int) int {
	if index < len(s.Params) && s.Params[index] != 0 {
		return s.Params[index]
	}
	return fallback
}

const (
	maxParam = 65535
	// maxSequenceBytes holds the 32 parameters that the native terminal reads. Further ones are dropped.
	maxSequenceBytes = 256
	// maxTokenBytes bounds the rows that one run of text can scroll.
	maxTokenBytes = 2048
)

// tokenizer is the state of splitting output into text, sequences and control strings.
type tokenizer struct {
	state            tokenizerState
	partialCharacter []byte // the start of a character that the last Feed cut
	sequence         Sequence
	controlString    xterm.String
}

type tokenizerState uint8

const (
	stateText tokenizerState = iota
	stateSequence
	stateString
)

// advance consumes a prefix of p, dispatches any token that it completes, and returns its length.
func (t *Terminal) advance(p []byte) int {
	switch t.tokenizer.state {
	case stateText:
		return t.readText(p[:min(len(p), maxTokenBytes)])
	case stateSequence:
		return t.readSequenceByte(p[0])
	default:
		return t.readString(p)
	}
}

func (z *tokenizer) beginSequence() {
	z.state = stateSequence
	z.sequence = Sequence{Bytes: append(z.sequence.Bytes[:0], xterm.ESC), Params: z.sequence.Params[:0]}
}

func (t *Terminal) readText(p []byte) int {
	z := &t.tokenizer
	text, rest, hasEscape := bytes.Cut(p, []byte{xterm.ESC})
	if len(z.partialCharacter) > 0 {
		text, z.partialCharacter = slices.Concat(z.partialCharacter, text), nil
	}
	if hasEscape {
		z.beginSequence()
	} else {
		complete, suffix := utf8x.CutIncompleteSuffix(text)
		text, z.partialCharacter = complete, bytes.Clone(suffix)
	}
	if !utf8.Valid(text) {
		text = bytes.Map(func(character rune) rune { return character }, text) // makes each invalid byte U+FFFD
	}
	if len(text) > 0 {
		t.dispatchText(text)
	}
	return len(p) - len(rest)
}

func (t *Terminal) readSequenceByte(b byte) int {
	z, s := &t.tokenizer, &t.tokenizer.sequence
	const del = 0x7f
	switch isFirst := len(s.Bytes) == 1; {
	case b >= utf8.RuneSelf:
		z.state = stateText
		return 0
	case b == xterm.ESC:
		z.beginSequence()
	case b == xterm.CAN, b == xterm.SUB:
		z.state = stateText
	case b < ' ':
		t.dispatchText([]byte{b})
	case b == del:
	case isFirst && b == '[':
		s.Bytes, s.IsCSI = append(s.Bytes, b), true
	case isFirst && z.controlString.Begin(b):
		z.state = stateString
		t.native.Feed([]byte{xterm.ESC, b})
	case b >= '@', b >= '0' && !s.IsCSI:
		z.state, s.Bytes, s.Final = stateText, append(s.Bytes, b), b
		t.dispatchSequence(s)
	case len(s.Bytes) < maxSequenceBytes:
		s.addByte(b)
	}
	return 1
}

// addByte records a prefix, parameter or intermediate byte.
func (s *Sequence) addByte(b byte) {
	switch s.Bytes = append(s.Bytes, b); {
	case b < '0':
		s.Intermediate = b
	case b > ';':
		s.Prefix = b
	default:
		if len(s.Params) == 0 {
			s.Params = append(s.Params, 0)
		}
		if last := &s.Params[len(s.Params)-1]; b <= '9' {
			*last = min(*last*10+int(b-'0'), maxParam)
		} else {
			s.Params = append(s.Params, 0)
		}
	}
}

// readString passes a control string to the native terminal, and only a link to the Core.
func (t *Terminal) readString(p []byte) int {
	z := &t.tokenizer
	n, outcome := z.controlString.Read(p)
	t.native.Feed(p[:n])
	switch outcome {
	case xterm.Unfinished:
	case xterm.Interrupted:
		t.native.Feed([]byte{xterm.CAN})
		z.beginSequence()
	case xterm.Cancelled:
		z.state = stateText
	case xterm.Complete:
		z.state = stateText
		payload := z.controlString.Take()
		if link, ok := xterm.ParseLink(payload); ok && z.controlString.Kind == xterm.OSC {
			t.mirror.core.SetLink(link)
			t.countOutput(len(payload))
		}
	}
	return n
}
