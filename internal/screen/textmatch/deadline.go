package textmatch

import (
	"errors"
	"io"
	"time"
	"unicode/utf8"
)

// ErrSearchTimeout reports a regular expression that was too slow to search all the text by its deadline.
var ErrSearchTimeout = errors.New("the regular expression did not finish searching before the timeout; simplify it, search less text or raise the timeout")

const (
	// minSearchTime lets a search that starts at or after its deadline finish, if it is of ordinary size.
	minSearchTime = 100 * time.Millisecond
	// clockInterval is the work between two readings of the clock, in bytes times
	// instructions: about 10 ms at worst. Smaller searches are never interrupted.
	clockInterval = 1 << 19
)

// Timer interrupts regular expressions, which package regexp cannot do. A nil timer never expires.
type Timer struct {
	deadline  time.Time
	work      int
	isExpired bool
}

// NewTimer returns nil for the zero deadline.
func NewTimer(deadline time.Time) *Timer {
	if deadline.IsZero() {
		return nil
	}
	if earliest := time.Now().Add(minSearchTime); deadline.Before(earliest) {
		deadline = earliest
	}
	return &Timer{deadline: deadline}
}

// addWork reports whether the search may continue.
func (t *Timer) addWork(work int) bool {
	if t == nil {
		return true
	}
	if t.work += work; t.work >= clockInterval {
		t.work, t.isExpired = 0, t.isExpired || time.Now().After(t.deadline)
	}
	return !t.isExpired
}

// GetError returns ErrSearchTimeout if the timer has expired.
func (t *Timer) GetError() error {
	if t != nil && t.isExpired {
		return ErrSearchTimeout
	}
	return nil
}

// timedReader ends early when its timer expires.
type timedReader struct {
	text        []byte
	timer       *Timer
	workPerRune int
}

func (r *timedReader) ReadRune() (rune, int, error) {
	if len(r.text) == 0 || !r.timer.addWork(r.workPerRune) {
		return 0, 0, io.EOF
	}
	c, size := utf8.DecodeRune(r.text)
	r.text = r.text[size:]
	return c, size, nil
}

// findTimed is Regexp.FindAllIndex, without empty matches, for a text too long to search between two readings of the clock.
func (m *matcher) findTimed(text []byte, limit int, timer *Timer) (found [][]int) {
	for offset := 0; offset < len(text) && len(found) != limit; {
		// A reader has no context, so a search that resumes reads the preceding character too.
		re, start := m.re, offset
		if offset > 0 {
			_, size := utf8.DecodeLastRune(text[:offset])
			re, start = m.getResumingRegex(), offset-size
		}
		match := re.FindReaderSubmatchIndex(&timedReader{text[start:], timer, len(m.program.Inst)})
		if match == nil || timer.isExpired {
			break
		}
		if offset > 0 {
			match = match[2:]
		}
		if offset = start + match[1]; match[0] < match[1] {
			found = append(found, []int{start + match[0], offset})
		} else {
			_, size := utf8.DecodeRune(text[offset:])
			offset += max(size, 1)
		}
	}
	return found
}
