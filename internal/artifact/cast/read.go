package cast

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/sys/files"
)

// Limits on what a Reader accepts. The terminal size is that of a session.
const (
	maxLineBytes = 64 << 20
	maxSeconds   = 10 * 365 * 24 * 3600
	maxCols      = 2000
	maxRows      = 1000
)

const eventForm = `an event is [seconds, "code", "data"]`

// Event is one entry after the header.
type Event struct {
	Time       time.Duration // since the start; never less than that of the previous event
	Code       string        // "o" output, "r" resize, "i" input, "m" marker, "x" exit, or another
	Data       string
	Cols, Rows int // of a resize
}

// SyntaxError is a line that is not valid asciicast.
type SyntaxError struct {
	Line  int
	Cause error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Cause) }

// Reader reads asciicast v1, v2 or v3. It skips blank lines, comments and a
// byte order mark.
type Reader struct {
	Header Header
	// TruncatedLine is the number of a final line that ends inside an event, as
	// an interrupted recorder leaves it. Next reports io.EOF in its place.
	TruncatedLine int

	lines      *bufio.Scanner
	lineNumber int
	decoder    jsontext.Decoder
	document   []byte // a v1 cast, which is one JSON value that decoder is reading
	relative   bool   // in v1 and v3, a time counts from the previous event
	elapsed    time.Duration
}

// NewReader reads the header.
func NewReader(src io.Reader) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(files.Decoded(src))}
	r.lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	r.lines.Split(files.NewLineSplitter())
	line, err := r.readLine()
	if errors.Is(err, io.EOF) {
		return nil, &SyntaxError{1, errors.New("the file is empty; a cast starts with a JSON header")}
	}
	if err == nil {
		err = r.readHeader(line)
	}
	return r, err
}

// Next returns the next event, or io.EOF after the last.
func (r *Reader) Next() (Event, error) {
	if r.document != nil {
		return r.readV1Event()
	}
	line, err := r.readLine()
	if err != nil {
		return Event{}, err
	}
	r.resetDecoder(bytes.TrimRight(line, "\x00")) // a file system can pad a file after a crash
	event, err := r.decodeEvent()
	if err == nil && r.decoder.InputOffset() < int64(len(line)) {
		err = errors.New("unexpected text after the event; " + eventForm)
	}
	if err == nil {
		return event, nil
	}
	syntaxErr := &SyntaxError{r.lineNumber, err}
	if isIncomplete(err) {
		if _, err := r.readLine(); errors.Is(err, io.EOF) {
			r.TruncatedLine = syntaxErr.Line
			return Event{}, io.EOF
		}
	}
	return Event{}, syntaxErr
}

func (r *Reader) resetDecoder(text []byte) {
	r.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// readLine returns the next line that is neither blank nor a comment.
func (r *Reader) readLine() ([]byte, error) {
	for r.lines.Scan() {
		r.lineNumber++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 && line[0] != '#' {
			return line, nil
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, &SyntaxError{r.lineNumber + 1, fmt.Errorf("the line is longer than %d MiB", maxLineBytes>>20)}
	case err != nil:
		return nil, err
	}
	return nil, io.EOF
}

// decodeEvent reads [seconds, code, data], or in v1 [seconds, data].
func (r *Reader) decodeEvent() (Event, error) {
	if _, err := r.readToken('['); err != nil {
		return Event{}, err
	}
	timestamp, err := r.readToken('0')
	if err != nil {
		return Event{}, err
	}
	seconds, _ := strconv.ParseFloat(timestamp, 64) // an overflow is infinite, which convertSeconds rejects
	event := Event{Code: "o"}
	if r.document == nil {
		if event.Code, err = r.readToken('"'); err != nil {
			return Event{}, err
		}
	}
	if event.Code == "o" || event.Code == "r" || r.decoder.PeekKind() == '"' {
		event.Data, err = r.readToken('"')
	} else if err = r.decoder.SkipValue(); err != nil { // other events may carry any JSON value
		err = describeJSONError(err)
	}
	if err == nil {
		_, err = r.readToken(']')
	}
	if err == nil && event.Code == "r" {
		event.Cols, event.Rows, err = parseSize(event.Data)
	}
	if err != nil {
		return Event{}, err
	}
	if r.relative && seconds >= 0 {
		seconds += r.elapsed.Seconds()
	}
	event.Time, err = convertSeconds(seconds)
	r.elapsed = max(r.elapsed, event.Time)
	event.Time = r.elapsed
	return event, err
}

func (r *Reader) readToken(kind jsontext.Kind) (string, error) {
	token, err := r.decoder.ReadToken()
	switch {
	case err != nil:
		return "", describeJSONError(err)
	case token.Kind() != kind && r.document != nil:
		return "", fmt.Errorf(`expected %v, found %v; a version 1 event is [seconds, "data"]`, kind, token.Kind())
	case token.Kind() != kind:
		return "", fmt.Errorf("expected %v, found %v; %s", kind, token.Kind(), eventForm)
	}
	return token.String(), nil
}

func describeJSONError(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	} else if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = syntaxErr.Err
	}
	return fmt.Errorf("invalid JSON: %w", err)
}

func parseSize(data string) (cols, rows int, err error) {
	colsText, rowsText, _ := strings.Cut(data, "x")
	cols, colsErr := strconv.Atoi(colsText)
	rows, rowsErr := strconv.Atoi(rowsText)
	if colsErr != nil || rowsErr != nil {
		return 0, 0, fmt.Errorf("a resize is COLSxROWS, not %.40q", data)
	}
	return cols, rows, checkSize(cols, rows)
}

func checkSize(cols, rows int) error {
	if min(cols, rows) < 1 || cols > maxCols || rows > maxRows {
		return fmt.Errorf("the terminal size %dx%d is out of range (1x1 to %dx%d)", cols, rows, maxCols, maxRows)
	}
	return nil
}

func convertSeconds(seconds float64) (time.Duration, error) {
	if seconds < 0 || seconds > maxSeconds {
		return 0, fmt.Errorf("the time %v is out of range (0 seconds to 10 years)", seconds)
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Microsecond), nil
}
