package xterm

// The controls that end or abandon a sequence.
const (
	BEL = 0x07
	CAN = 0x18
	SUB = 0x1a
	ESC = 0x1b

	ST = "\x1b\\"
)

// The kinds of string that have a meaning, named by the byte after their ESC.
const (
	OSC = ']'
	DCS = 'P'
)

const (
	maxOSC = 4 << 20
	maxDCS = 4 << 10 // only queries are kept
	// maxRetainedBuffer is the largest buffer that is retained while not in use.
	maxRetainedBuffer = 64 << 10
)

// String reads a control string: OSC, DCS, SOS, PM or APC.
type String struct {
	Kind       byte
	Terminator string

	remainingBytes int // remaining capacity in bytes; negative once it is being discarded
	payload        []byte
	escaped        bool // the last byte read was ESC
}

// Begin starts a string, if ESC followed by b opens one.
func (s *String) Begin(b byte) bool {
	switch b {
	case OSC:
		s.remainingBytes = maxOSC
	case DCS:
		s.remainingBytes = maxDCS
	case 'X', '^', '_':
		s.remainingBytes = -1
	default:
		return false
	}
	s.Kind, s.payload = b, s.payload[:0]
	return true
}

// Outcome is the state of a String after a Read.
type Outcome uint8

// As in xterm, a string counts only if ST ends it, or BEL if it is an OSC.
const (
	Unfinished  Outcome = iota
	Complete            // see Take
	Cancelled           // by CAN or SUB
	Interrupted         // by another sequence, whose ESC has been read
)

// Read consumes the prefix of p, which is not empty, that belongs to the string.
func (s *String) Read(p []byte) (n int, outcome Outcome) {
	if s.escaped {
		if s.escaped, s.Terminator = false, ST; p[0] == '\\' {
			return 1, Complete
		}
		return 0, Interrupted
	}
	for n < len(p) && p[n] >= ' ' {
		n++
	}
	switch s.add(p[:n]); {
	case n == len(p):
		return n, Unfinished
	case p[n] == BEL && s.Kind == OSC:
		s.Terminator, outcome = "\a", Complete
	case p[n] == CAN, p[n] == SUB:
		outcome = Cancelled
	}
	s.escaped = p[n] == ESC
	return n + 1, outcome
}

func (s *String) add(text []byte) {
	if s.remainingBytes = max(s.remainingBytes-len(text), -1); s.remainingBytes >= 0 {
		s.payload = append(s.payload, text...)
	}
}

// Take returns a completed string's contents, or nil if it was discarded.
func (s *String) Take() []byte {
	payload := s.payload
	if cap(payload) > maxRetainedBuffer {
		s.payload = nil
	}
	if s.remainingBytes < 0 {
		return nil
	}
	return payload
}
