package native

import (
	"unicode/utf8"

	"tuitest.example/tui-test/emulator/internal/xterm"
)

// The parser is DEC's state machine (vt100.net/emu/dec_ansi_parser), except that
// text is UTF-8, so there are no 8-bit controls; colons separate subparameters;
// and BEL ends an OSC. Each state's method takes as many bytes as it can, and
// returns how many.
type parser struct {
	state state

	// The sequence being read.
	prefix, intermediate byte
	malformed            bool
	count                int    // parameters begun
	colons               uint64 // bit i: parameter i follows a colon
	params               [maxParams + 1]uint16

	text xterm.String // the control string being read

	partial []byte // the start of a character that the last Feed cut
	cluster [maxCluster + utf8.UTFMax]byte
}

type state uint8

const (
	stateGround   state = iota
	statePartial        // within a UTF-8 character
	statePrefixed       // after a character that even ASCII joins
	stateEscape
	stateCSI
	stateString
)

const (
	maxParams = 32
	del       = 0x7f
)

// arg returns parameter i, or def if it is missing or zero.
func (p *parser) arg(i, def int) int {
	if i < p.count && p.params[i] != 0 {
		return int(p.params[i])
	}
	return def
}

func (p *parser) args() []uint16 { return p.params[:p.count] }

func (p *parser) begin(s state) {
	p.state, p.prefix, p.intermediate, p.malformed = s, 0, 0, false
	p.count, p.colons, p.params[0] = 0, 0, 0
}

// collect takes an intermediate byte. No sequence that we know has two.
func (p *parser) collect(b byte) {
	p.malformed = p.malformed || p.intermediate != 0
	p.intermediate = b
}

// Feed implements emulator.Emulator.
func (t *Terminal) Feed(p []byte) {
	t.feeds++
	n := measureClosedFrames(p)
	t.framesClose = true
	t.parse(p[:n])
	t.framesClose = false
	t.parse(p[n:])
}

func (t *Terminal) parse(p []byte) {
	for len(p) > 0 {
		var n int
		switch t.parser.state {
		case stateGround:
			n = t.parseGround(p)
		case statePartial:
			n = t.finishChar(p)
		case statePrefixed:
			n = t.parseAfterPrefix(p[0])
		case stateEscape:
			n = t.parseEscape(p[0])
		case stateCSI:
			n = t.parseControlSequence(p)
		case stateString:
			n = t.parseControlString(p)
		}
		p = p[n:]
	}
}

func (t *Terminal) parseGround(p []byte) int {
	i := 0
	for i < len(p) && t.parser.state == stateGround {
		switch b := p[i]; {
		case isPrintable(b):
			i += t.printLines(p[i:])
		case b >= utf8.RuneSelf:
			n := t.printUnicode(p[i:])
			if n == 0 {
				n = t.parseCharacter(p[i:])
			}
			i += n
		case b == xterm.ESC && i+1 < len(p) && p[i+1] == '[':
			i += 2 + t.beginCSI(p[i+2:])
		case startsWithNewline(p[i:]):
			t.carriageReturn()
			t.index()
			t.last, i = 0, i+2
		default:
			t.executeControl(b)
			i++
		}
	}
	return i
}

// parseCharacter prints the character that p starts with, which is not ASCII.
func (t *Terminal) parseCharacter(p []byte) int {
	char, size := decode(p)
	if size == 0 {
		t.parser.partial, t.parser.state = append(t.parser.partial[:0], p...), statePartial
		return len(p)
	}
	t.charsets.single = 0
	t.printChar(char)
	return size
}

func (t *Terminal) finishChar(p []byte) int {
	held := len(t.parser.partial)
	t.parser.state = stateGround
	return t.parseCharacter(append(t.parser.partial, p[0])) - held
}

func (t *Terminal) parseAfterPrefix(b byte) int {
	t.parser.state = stateGround
	if !isPrintable(b) {
		return 0
	}
	t.printChar(t.charsets.translate(rune(b)))
	return 1
}

func (t *Terminal) parseEscape(b byte) int {
	switch p := &t.parser; {
	case b < ' ' || b == del:
		t.executeControl(b)
	case b < '0':
		p.collect(b)
	case b > del:
		p.state = stateGround
		return 0
	default:
		p.state = stateGround
		if !p.malformed {
			t.dispatchEscape(b)
		}
	}
	return 1
}

// beginCSI reads what follows ESC [, with a fast path for the most common forms: parameters and a
// final byte, optionally after a '?'.
func (t *Terminal) beginCSI(text []byte) int {
	p, n := &t.parser, 0
	p.begin(stateCSI)
	if len(text) > 0 && text[0]-'0' <= 9 {
		n = p.readParams(text)
	} else if len(text) > 1 && text[0] == '?' && text[1]-'0' <= 9 {
		p.prefix, n = '?', 1+p.readParams(text[1:])
	}
	if n == len(text) || !isFinal(text[n]) || p.colons != 0 {
		return n + t.parseControlSequence(text[n:])
	}
	p.state, p.count = stateGround, min(p.count, maxParams)
	switch {
	case p.prefix != 0:
		t.dispatchPrivateCSI(text[n])
		t.last = 0
	case text[n] == 'm':
		t.selectRendition()
	default:
		t.dispatchPlainCSI(text[n])
		t.last = 0
	}
	return n + 1
}

func isFinal(b byte) bool { return '@' <= b && b < del }

func (t *Terminal) parseControlSequence(text []byte) int {
	p := &t.parser
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b-'0' <= ';'-'0':
			p.malformed = p.malformed || p.intermediate != 0
			i += p.readParams(text[i:]) - 1
		case isFinal(b):
			p.state, p.count = stateGround, min(p.count, maxParams)
			if !p.malformed {
				t.dispatchCSI(b)
			}
			return i + 1
		case '<' <= b && b <= '?':
			p.malformed = p.malformed || p.count > 0 || p.prefix != 0 || p.intermediate != 0
			p.prefix = b
		case ' ' <= b && b < '0':
			p.collect(b)
		case b > del:
			p.state = stateGround
			return i
		default:
			if t.executeControl(b); p.state != stateCSI {
				return i + 1
			}
		}
	}
	return len(text)
}

// readParams takes the digits, colons and semicolons that text starts with.
// Parameters past the limit all land in the spare last slot.
func (p *parser) readParams(text []byte) (n int) {
	i := max(p.count, 1) - 1
	value := uint32(p.params[i])
	for ; ; n++ {
		for ; n < len(text) && text[n]-'0' <= 9; n++ {
			value = min(value*10+uint32(text[n]-'0'), maxSide)
		}
		p.params[i] = uint16(value)
		if n >= len(text) || text[n]-':' > 1 {
			p.count = i + 1
			return n
		}
		i, value = min(i+1, maxParams), 0
		if text[n] == ':' {
			p.colons |= 1 << i
		}
	}
}

func (t *Terminal) parseControlString(p []byte) int {
	n, outcome := t.parser.text.Read(p)
	switch outcome {
	case xterm.Complete:
		t.parser.state = stateGround
		t.dispatchString(&t.parser.text)
	case xterm.Cancelled:
		t.parser.state = stateGround
	case xterm.Interrupted:
		t.parser.begin(stateEscape)
	}
	return n
}
