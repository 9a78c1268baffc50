package pty

import (
	"bytes"
	"os"
	"time"
)

const inputChunk = 4 << 10

// Write sends input. If the terminal is still full at the deadline, it returns
// the count written and os.ErrDeadlineExceeded. The zero time is no deadline.
func (p *PTY) Write(b []byte, deadline time.Time) (sent int, err error) {
	var late <-chan time.Time
	if !deadline.IsZero() {
		late = time.After(time.Until(deadline))
	}
	for sent < len(b) && err == nil {
		chunk := bytes.Clone(b[sent:min(sent+inputChunk, len(b))])
		p.unsent.Add(1)
		select {
		case p.chunks <- chunk:
			sent += len(chunk)
			continue
		case <-late:
			err = os.ErrDeadlineExceeded
		case <-p.closed:
			err = os.ErrClosed
		}
		p.unsent.Add(-1)
	}
	return sent, err
}

// forwardInput writes on its own goroutine, as a pseudoconsole's pipes are synchronous and have no deadlines.
func (p *PTY) forwardInput() {
	for {
		select {
		case chunk := <-p.chunks:
			_, _ = p.input.Write(chunk) // fails once the host has exited, which Read reports
			p.unsent.Add(-1)
		case <-p.closed:
			return
		}
	}
}

// Unread reports whether input is still on its way to the console host. Whether
// the program has taken it from there cannot be seen.
func (p *PTY) Unread() bool { return p.unsent.Load() > 0 }
