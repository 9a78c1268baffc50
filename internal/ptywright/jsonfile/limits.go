package jsonfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"tuitest.example/tui-test/internal/format/jsonlimit"
	"tuitest.example/tui-test/internal/sys/files"
)

// MaxCassetteBytes is the size limit of a cassette.
const MaxCassetteBytes = 256 << 20

// Limits bounds a file. A zero MaxValues is for text that is not JSON.
type Limits struct{ MaxBytes, MaxValues int }

// The limits of each kind of file.
var (
	TextLimits     = Limits{MaxBytes: 16 << 20}
	DocumentLimits = Limits{MaxBytes: 16 << 20, MaxValues: 500_000}
	CassetteLimits = Limits{MaxBytes: MaxCassetteBytes, MaxValues: 12_000_000}
)

// ReadText returns a regular file's or a pipe's text, decoded as its byte order
// mark says. Its errors do not repeat the path.
func (limits Limits) ReadText(path string) (string, error) {
	text, err := limits.readText(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot read it: %s: %w", pathError.Op, pathError.Err)
	}
	return text, err
}

func (limits Limits) readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sizeError := fmt.Errorf("it is larger than %d MiB; is this the right file?", limits.MaxBytes>>20)
	switch info, err := file.Stat(); {
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeDevice != 0:
		return "", errors.New("it is a device, not a file")
	case info.Size() > int64(limits.MaxBytes):
		return "", sizeError
	}
	reader := io.LimitReader(files.Decoded(file), int64(limits.MaxBytes)+1)
	if limits.MaxValues > 0 {
		reader = jsonlimit.NewReader(reader, limits.MaxValues)
	}
	var text strings.Builder
	if _, err := io.Copy(&text, reader); err != nil {
		return "", err
	}
	if text.Len() > limits.MaxBytes {
		return "", sizeError
	}
	return text.String(), nil
}

// Open reads a file that errors call name. Any error is an *Error.
func (limits Limits) Open(path, name string) (*Document, error) {
	text, err := limits.ReadText(path)
	if err != nil {
		return nil, &Error{File: name, Cause: err.Error()}
	}
	return &Document{Name: name, Text: text}, nil
}

// Read fills a struct from a file. Any error is an *Error.
func (limits Limits) Read(path, name string, target any) error {
	document, err := limits.Open(path, name)
	if err != nil {
		return err
	}
	return document.Decode(target)
}

// Open is DocumentLimits.Open.
func Open(path, name string) (*Document, error) { return DocumentLimits.Open(path, name) }

// Read is DocumentLimits.Read.
func Read(path, name string, target any) error { return DocumentLimits.Read(path, name, target) }
