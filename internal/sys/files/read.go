// Package files reads text as editors save it, and writes files that are never
// seen half written. It knows no format.
package files

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoded returns text as UTF-8, going by its byte order mark if it has one.
func Decoded(text io.Reader) io.Reader {
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

// maxTextBytes bounds a file that ReadText loads, such as a snapshot.
const maxTextBytes = 32 << 20

// ReadText returns a regular file's text, decoded.
func ReadText(path string) (string, error) { return ReadLimitedText(path, maxTextBytes) }

// ReadLimitedText is ReadText for a file of at most maxBytes, a whole number of MiB.
func ReadLimitedText(path string, maxBytes int64) (string, error) {
	switch info, err := os.Stat(path); {
	case err != nil: // Open reports it
	case !info.Mode().IsRegular(): // a FIFO or a device could block for ever
		return "", fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxBytes:
		return "", fmt.Errorf("%s has %d bytes; the limit is %d MiB", path, info.Size(), maxBytes>>20)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(Decoded(f))
	return string(text), err
}
