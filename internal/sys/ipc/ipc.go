// Package ipc connects processes of one user: over a Unix socket, or on
// Windows a named pipe. Both ends refuse any other user.
package ipc

import (
	"bufio"
	"bytes"
	"errors"
)

// ErrNoListener means that nothing is listening at an address.
var ErrNoListener = errors.New("nothing is listening")

// ErrTooLong means that a line is over its limit.
var ErrTooLong = errors.New("the message is too long")

// ReadLine returns the next line, in memory of its own. A last line with no
// newline comes with io.EOF.
func ReadLine(r *bufio.Reader, limit int) ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := r.ReadSlice('\n')
		if size += len(part); size > limit {
			return nil, ErrTooLong
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(append(parts, part), nil), err
		}
		parts = append(parts, bytes.Clone(part))
	}
}
