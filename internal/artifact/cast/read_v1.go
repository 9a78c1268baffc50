package cast

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// Asciicast v1 is one JSON object, often indented, whose "stdout" member is an
// array of [delay, data] pairs. Its members come in any order, so it is held in
// memory, up to maxDocumentBytes if it spans lines.
const maxDocumentBytes = 16 << 20

func isIncomplete(err error) bool { return errors.Is(err, io.ErrUnexpectedEOF) }

// appendRemainingLines appends the rest of the file, keeping its line numbers.
func (r *Reader) appendRemainingLines(text []byte) ([]byte, error) {
	for {
		previousLine := r.lineNumber
		line, err := r.readLine()
		switch {
		case errors.Is(err, io.EOF):
			return text, nil
		case err != nil:
			return nil, err
		case len(text)+len(line)+r.lineNumber-previousLine > maxDocumentBytes:
			return nil, &SyntaxError{r.lineNumber, fmt.Errorf("the header, or version 1 cast, is larger than %d MiB", maxDocumentBytes>>20)}
		}
		text = append(append(text, bytes.Repeat([]byte("\n"), r.lineNumber-previousLine)...), line...)
	}
}

// seekV1Events positions the decoder at the first element of "stdout".
func (r *Reader) seekV1Events(document []byte) error {
	r.document = document
	r.resetDecoder(document)
	_, err := r.readToken('{')
	for err == nil {
		var name string
		if name, err = r.readToken('"'); name == "stdout" {
			if _, err = r.readToken('['); err == nil {
				return nil
			}
		} else if err == nil {
			err = r.decoder.SkipValue()
		}
	}
	return errors.New(`a version 1 cast needs a "stdout" array`)
}

func (r *Reader) readV1Event() (Event, error) {
	if r.decoder.PeekKind() == ']' {
		return Event{}, io.EOF
	}
	event, err := r.decodeEvent()
	if err == nil {
		return event, nil
	}
	line := r.lineNumber + bytes.Count(r.document[:r.decoder.InputOffset()], []byte("\n"))
	if isIncomplete(err) {
		r.TruncatedLine = line
		return Event{}, io.EOF
	}
	return Event{}, &SyntaxError{line, err}
}
