// Package trafficlog writes the --verbose log: one line for each terminal read, terminal write and
// session event. It masks text that looks like an API token; callers must omit any other secret.
package trafficlog

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/internal/sys/files"
)

// maxBytes is the size at which a log is truncated.
const maxBytes = 256 << 20

// Tag is the kind of a log line.
type Tag string

// The tags.
const (
	Read  Tag = "READ "
	Write Tag = "WRITE"
	Reply Tag = "REPLY"
	Event Tag = "EVENT"
)

// Log is safe for concurrent use. A nil Log discards everything.
type Log struct {
	mu   sync.Mutex
	file *os.File
	size int
}

// Create starts an empty log that only its owner can read.
func Create(path string) (*Log, error) {
	f, err := files.CreatePrivate(path)
	if err != nil {
		return nil, err
	}
	return &Log{file: f}, nil
}

// Path is nil if there is no log.
func (l *Log) Path() *string {
	if l == nil {
		return nil
	}
	return new(l.file.Name())
}

// Eventf logs an event.
func (l *Log) Eventf(format string, args ...any) {
	if l != nil {
		l.Bytes(Event, fmt.Appendf(nil, format, args...))
	}
}

// Bytes logs traffic. Write errors, as on a full disk, are ignored.
func (l *Log) Bytes(tag Tag, p []byte) {
	if l == nil || len(p) == 0 {
		return
	}
	line := fmt.Appendf(nil, "%s %s ", time.Now().UTC().Format("15:04:05.000"), tag)
	line = append(appendEscaped(line, redact.MaskTokens(string(p))), '\n')
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.size > maxBytes {
		l.size = 0
		_ = l.file.Truncate(0)
	}
	if _, err := l.file.WriteAt(line, int64(l.size)); err == nil {
		l.size += len(line)
	}
}

func appendEscaped(dst []byte, text string) []byte {
	for _, c := range []byte(text) {
		switch i := strings.IndexByte("\x1b\n\r\t\\", c); {
		case i >= 0:
			dst = append(dst, '\\', `enrt\`[i])
		case c < ' ' || c > '~':
			dst = fmt.Appendf(dst, `\x%02x`, c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// Close closes the file.
func (l *Log) Close() error {
	if l == nil {
		return nil
	}
	return l.file.Close()
}
