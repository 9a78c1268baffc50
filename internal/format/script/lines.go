// Package script reads files of command lines, as `batch` takes them, and
// writes operations as such lines. Words are split as a POSIX shell splits them,
// but nothing is ever run, and only ${NAME} is expanded.
package script

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/sys/files"
)

// Limits on one command, including all the lines that it spans.
const (
	maxCommandBytes = 16 << 20
	maxWordCount    = 1 << 16
)

// NotUTF8 describes text in a legacy encoding, or in UTF-16 without a byte order mark.
const NotUTF8 = `the line is not UTF-8; save the file as UTF-8, or write a raw byte as $'\xHH'`

// IsUTF8 reports whether text is valid UTF-8 without NUL bytes, which indicate UTF-16.
func IsUTF8(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// Line is one command.
type Line struct {
	Number int      // of its first line, from 1
	Text   string   // as written
	Words  []string // with variables unexpanded

	source string
	tokens []token // one for each word
}

// Expand returns the words with the values of their variables. A value is never
// split or expanded again.
func (l Line) Expand(lookup func(name string) (string, bool)) ([]string, error) {
	splitter := wordSplitter{lookup: lookup}
	for text := range strings.SplitSeq(l.source, "\n") {
		if _, err := splitter.addLine(text); err != nil {
			return nil, err
		}
	}
	words, _ := splitter.getCommand()
	return words, nil
}

// SyntaxError is a line that cannot be split into words.
type SyntaxError struct {
	Number int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Number, e.Reason) }

// Reader returns each command as soon as it is complete, so it can read a pipe.
type Reader struct {
	scanner    *bufio.Scanner
	lineNumber int
}

// NewReader reads UTF-8, or the encoding that a byte order mark names.
func NewReader(r io.Reader) *Reader {
	return &Reader{scanner: NewLineScanner(r)}
}

// NewLineScanner scans UTF-8, or the encoding that a byte order mark names. A
// line ends in LF, CRLF or CR.
func NewLineScanner(r io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(files.Decoded(r))
	scanner.Buffer(nil, maxCommandBytes)
	afterCR := false   // avoids lookahead, so that a line from a pipe runs at once
	scannedLength := 0 // keeps the scan of a long line linear
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		offset := max(start, scannedLength)
		index := bytes.IndexAny(data[offset:], "\r\n")
		if index < 0 {
			if atEOF && start < len(data) {
				scannedLength = 0
				return len(data), data[start:], nil
			}
			scannedLength = len(data)
			return 0, nil, nil
		}
		end := offset + index
		afterCR, scannedLength = data[end] == '\r', 0
		return end + 1, data[start:end], nil
	})
	return scanner
}

// Next returns the next command without any leading "tui-test", or io.EOF.
func (r *Reader) Next() (Line, error) {
	var splitter wordSplitter
	var source strings.Builder
	firstLineNumber := r.lineNumber + 1
	for r.scanner.Scan() {
		r.lineNumber++
		if source.Len() > 0 {
			source.WriteByte('\n')
		}
		text := r.scanner.Text()
		if source.WriteString(text); source.Len() > maxCommandBytes {
			return Line{}, &SyntaxError{firstLineNumber, fmt.Sprintf("the command is longer than %d MiB; is a quote left open?", maxCommandBytes>>20)}
		}
		complete, err := splitter.addLine(text)
		switch {
		case err != nil:
			return Line{}, &SyntaxError{r.lineNumber, err.Error()}
		case !complete:
		case len(splitter.words) == 0:
			source.Reset()
			splitter, firstLineNumber = wordSplitter{}, r.lineNumber+1
		default:
			words, tokens := splitter.getCommand()
			return Line{Number: firstLineNumber, Text: strings.TrimSpace(source.String()), Words: words, source: source.String(), tokens: tokens}, nil
		}
	}
	switch err := r.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Line{}, &SyntaxError{firstLineNumber, fmt.Sprintf("the line is longer than %d MiB", maxCommandBytes>>20)}
	case err != nil:
		return Line{}, err
	case source.Len() > 0:
		return Line{}, &SyntaxError{firstLineNumber, "a quote is left open, or the last line ends with a backslash"}
	}
	return Line{}, io.EOF
}
