// Package jsonlimit bounds the number of values in JSON text before it is
// decoded. A size limit alone is not enough: "0," takes two bytes in a file and
// tens of bytes in memory.
package jsonlimit

import (
	"fmt"
	"io"
)

// Error reports that the text has more than MaxValues values.
type Error struct{ MaxValues int }

func (e *Error) Error() string { return fmt.Sprintf("more than %d JSON values", e.MaxValues) }

// NewReader returns a reader that fails with an *Error once source has yielded
// more than maxValues array elements and object members. It does not validate.
func NewReader(source io.Reader, maxValues int) io.Reader {
	return &reader{source: source, maxValues: maxValues}
}

type reader struct {
	source            io.Reader
	maxValues, count  int
	inString, escaped bool
}

func (r *reader) Read(buffer []byte) (int, error) {
	length, err := r.source.Read(buffer)
	for _, char := range buffer[:length] {
		switch {
		case r.escaped:
			r.escaped = false
		case char == '"':
			r.inString = !r.inString
		case r.inString:
			r.escaped = char == '\\'
		case char == ',' || char == '[' || char == '{':
			r.count++
		}
	}
	if r.count > r.maxValues {
		return 0, &Error{r.maxValues}
	}
	return length, err
}
