package cassette

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/internal/sys/pty"
)

const (
	eventOverhead    = 100                               // bytes of JSON around an event's data
	maxRecordedBytes = jsonfile.MaxCassetteBytes - 4<<20 // so that what is written can be read
)

// Recorder relays and records a child's input and output. It is safe for concurrent use.
type Recorder struct {
	child *pty.PTY
	start time.Time

	mu       sync.Mutex
	cassette Cassette
	size     int
	secrets  *secrets
}

// NewRecorder starts the clock.
func NewRecorder(child *pty.PTY, terminal Terminal, command *Command) *Recorder {
	now := time.Now()
	secrets := newSecrets(terminal)
	header := Header{Version: 1, CreatedAt: jstext.Timestamp(now), Terminal: terminal, Command: secrets.maskCommand(command)}
	return &Recorder{child: child, start: now, cassette: Cassette{Header: header, Events: []Event{}}, secrets: secrets}
}

func (r *Recorder) add(e Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.secrets.observeEvent(e, len(r.cassette.Events), r.child) {
		return
	}
	e.AtMS, e.Data = time.Since(r.start).Milliseconds(), bytes.Clone(e.Data)
	if r.size += eventOverhead + base64.StdEncoding.EncodedLen(len(e.Data)); r.size <= maxRecordedBytes || e.Type == Exit {
		r.cassette.Events, r.cassette.DurationMS = append(r.cassette.Events, e), e.AtMS
	}
}

// Write sends the child input.
func (r *Recorder) Write(p []byte) (int, error) {
	r.add(Event{Type: Input, Data: p})
	return r.child.Write(p, time.Time{})
}

// EndInput signals end of input to a child that reads lines. The first
// end-of-file character may only finish a line.
func (r *Recorder) EndInput() {
	if line := r.child.Line(); line.Canonical {
		_, _ = r.child.Write([]byte{line.EOF, line.EOF}, time.Time{}) // it may have exited
	}
}

// Resize changes the child's size.
func (r *Recorder) Resize(cols, rows int) {
	if r.child.Resize(cols, rows) == nil {
		r.add(Event{Type: Resize, Cols: cols, Rows: rows})
	}
}

// Run copies output until the child exits, and returns its status. It terminates the child if the
// context ends or a write fails.
func (r *Recorder) Run(ctx context.Context, out io.Writer) int {
	hangUp := func() { _ = r.child.Signal("HUP") }
	defer context.AfterFunc(ctx, func() {
		hangUp()
		time.AfterFunc(time.Second, func() { _ = r.child.Signal("KILL") })
	})()
	for buf := make([]byte, 32<<10); ; {
		n, err := r.child.Read(buf)
		if err != nil {
			break
		}
		r.add(Event{Type: Output, Data: buf[:n]})
		if _, err := out.Write(buf[:n]); err != nil {
			hangUp()
		}
	}
	status := r.child.Status()
	exit := Event{Type: Exit, ExitCode: &status.Code}
	if status.Signal != "" {
		exit.ExitCode, exit.Signal = new(0), pty.SignalName(status.Code-pty.SignalStatus)
	}
	r.add(exit)
	return status.Code
}

// Save writes the events so far, without passwords. It reports whether the size limit truncated them.
func (r *Recorder) Save(path string) (events int, cut bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	saved := r.cassette
	saved.Events = r.secrets.redactEvents(saved.Events)
	return len(saved.Events), r.size > maxRecordedBytes, jsonfile.Write(path, &saved)
}
