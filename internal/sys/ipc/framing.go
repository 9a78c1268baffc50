package ipc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// Framing is how messages are delimited on a stream. Any value but LSP means Lines.
type Framing string

const (
	// Lines puts each message on a line.
	Lines Framing = "ndjson"
	// LSP puts a Content-Length header and an empty line before each message.
	LSP Framing = "lsp"
)

// ErrUnframed means that the start of the next message cannot be found.
var ErrUnframed = errors.New("a message must start with a Content-Length header and an empty line; check --framing")

const maxHeader = 4 << 10

// Frame makes a message ready to be written. It may use the message's memory.
func (f Framing) Frame(message []byte) []byte {
	if f == LSP {
		return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(message), message)
	}
	return append(message, '\n')
}

// Read returns the next message. One that is over the limit is skipped, and
// gives ErrTooLong. A last line with no newline comes with io.EOF.
func (f Framing) Read(r *bufio.Reader, limit int) ([]byte, error) {
	if f != LSP {
		return readWholeLine(r, limit)
	}
	length, err := readHeaders(r)
	if err != nil {
		return nil, err
	}
	if length > limit {
		_, _ = r.Discard(length) // the next read meets the same error
		return nil, ErrTooLong
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(r, message); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	return message, nil
}

func readWholeLine(r *bufio.Reader, limit int) ([]byte, error) {
	line, err := ReadLine(r, limit)
	if errors.Is(err, ErrTooLong) {
		_ = r.UnreadByte() // which may be the newline
		for skip := bufio.ErrBufferFull; errors.Is(skip, bufio.ErrBufferFull); {
			_, skip = r.ReadSlice('\n')
		}
	}
	return bytes.TrimPrefix(line, []byte(byteOrderMark)), err
}

const byteOrderMark = "\ufeff"

func readHeaders(r *bufio.Reader) (int, error) {
	for length, begun := -1, false; ; {
		line, err := readWholeLine(r, maxHeader)
		name, value, isHeader := bytes.Cut(bytes.TrimSpace(line), []byte(":"))
		switch blank := len(name) == 0 && !isHeader; {
		case err != nil && blank && !begun && !errors.Is(err, ErrTooLong):
			return 0, err
		case err != nil, blank && begun && length < 0, !blank && (!isHeader || bytes.ContainsAny(name, `{"`)):
			return 0, ErrUnframed
		case blank && begun:
			return length, nil
		case bytes.EqualFold(name, []byte("Content-Length")):
			if length, err = strconv.Atoi(string(bytes.TrimSpace(value))); err != nil {
				return 0, ErrUnframed
			}
		}
		begun = begun || isHeader
	}
}
