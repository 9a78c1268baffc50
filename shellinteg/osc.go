package shellinteg

import "bytes"

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b

	// maxBody bounds a mark. A longer one still counts, less its last option.
	maxBody = 4 << 20
	// maxRetainedBody is the largest buffer kept from one mark to the next.
	maxRetainedBody = 16 << 10
	// numberLength is enough of a body to tell whether it can be a mark.
	numberLength = len("133;")
)

type oscState uint8

const (
	inText oscState = iota
	afterEscape
	inBody
	afterBodyEscape
)

// An oscScanner finds the OSC strings that may be marks (133, 633 and 7) in a
// stream that is split anywhere.
type oscScanner struct {
	state     oscState
	body      []byte
	truncated bool // the body went past maxBody
}

// next consumes p through the end of the next such string and returns its
// body, which is valid until the next call. Without one it consumes all of p.
func (s *oscScanner) next(p []byte) (n int, body []byte) {
	for n < len(p) {
		switch s.state {
		case inText:
			n += s.skipText(p[n:])
		case afterEscape:
			s.state = inText
			if p[n] == ']' {
				s.begin()
				n++
			}
		case inBody:
			used, ended := s.readBody(p[n:])
			n += used
			if ended {
				return n, s.finish()
			}
		case afterBodyEscape:
			if p[n] == '\\' {
				return n + 1, s.finish()
			}
			s.state = afterEscape
		}
	}
	return n, nil
}

// skipText consumes p through the ESC of the next "ESC ]". It looks for the two
// bytes in turn, so it is fast as long as either one is rare.
func (s *oscScanner) skipText(p []byte) int {
	for at := 0; ; {
		i := bytes.IndexByte(p[at:], esc)
		if i < 0 {
			return len(p)
		}
		at += i
		if i = bytes.IndexByte(p[at:], ']'); i < 0 {
			at = len(p)
		} else {
			at += i
		}
		if p[at-1] == esc {
			s.state = afterEscape
			return at
		}
	}
}

func (s *oscScanner) begin() {
	if cap(s.body) > maxRetainedBody {
		s.body = nil
	}
	s.state, s.body, s.truncated = inBody, s.body[:0], false
}

// readBody reports whether a BEL ended the body.
func (s *oscScanner) readBody(p []byte) (n int, ended bool) {
	for i, b := range p {
		switch {
		case b == bel:
			return i + 1, true
		case b == esc:
			s.state = afterBodyEscape
			return i + 1, false
		case b == can || b == sub:
			s.state = inText
			return i + 1, false
		case len(s.body) == maxBody:
			s.truncated = true
		default:
			s.body = append(s.body, b)
			if len(s.body) == numberLength && !mayBeMark(s.body) {
				s.state = inText
				return i + 1, false
			}
		}
	}
	return len(p), false
}

func (s *oscScanner) finish() []byte {
	s.state = inText
	if len(s.body) < numberLength {
		return nil
	}
	if s.truncated {
		return s.body[:bytes.LastIndexByte(s.body, ';')]
	}
	return s.body
}

func mayBeMark(start []byte) bool {
	return string(start) == "133;" || string(start) == "633;" || string(start[:2]) == "7;"
}
