// Package pacing decides when the next input may be written, so that it is not
// flushed, echoed twice, read by the wrong process or merged with the previous
// key. It is a deterministic state machine, and does no I/O.
package pacing

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/internal/sys/pty"
)

// Pacer is the state that one call's input leaves for the next.
type Pacer struct {
	// BusyBetweenKeys means that the program does not stop running between keys.
	BusyBetweenKeys bool

	lastWriteTime time.Time
	escapeTime    time.Time // when a bare Escape was last written or seen unread
	lineLength    int       // of the line that the kernel is buffering
	// programStartTime identifies the last program that received input.
	programStartTime time.Time
	wasRaw           bool // the last write went to a program in raw mode
	// neverReads means that the program in line mode did not read within the horizon.
	neverReads bool
	// pollInterval is the longest pty.Job.PollInterval that the program has shown.
	pollInterval time.Duration
	// keyReadTime is when the last key was first seen processed.
	keyReadTime time.Time
	readerPID   int // a process that was seen blocked reading
}

// IsNewProgram reports whether the foreground program has received no input yet.
func (p *Pacer) IsNewProgram(shell *prompt.Tracker) bool {
	return !p.programStartTime.Equal(shell.ProgramStartTime)
}

// Sequence paces the writes of one call. It only reads the prompt.Tracker.
type Sequence struct {
	*Pacer
	Job pty.Job // the foreground job when the sequence began
	// WasTreeRunning means that some process was running then, and so may be working on the previous call's input.
	WasTreeRunning bool

	shell       *prompt.Tracker
	delay       *time.Duration
	isInterrupt bool
	isEvent     bool
	writeCount  int
	unpaced     bool // the program is not keeping up, so the remaining keys are sent together
}

// NewSequence starts a call's input. A delay replaces the built-in pauses
// between keys. isInterrupt means that the input is meant to stop a busy program,
// and isEvent that it is a signal or a resize, which needs no reader.
func (p *Pacer) NewSequence(shell *prompt.Tracker, delay *time.Duration, isInterrupt, isEvent bool) *Sequence {
	return &Sequence{Pacer: p, shell: shell, delay: delay, isInterrupt: isInterrupt, isEvent: isEvent}
}

// NoteWrite is called just before data is written.
func (s *Sequence) NoteWrite(data []byte, line pty.Line, now time.Time) {
	s.writeCount++
	s.keyReadTime = time.Time{}
	s.lastWriteTime, s.wasRaw = now, line.Raw() && !s.shell.IsAtPrompt()
	if s.escapeTime = (time.Time{}); data[len(data)-1] == ansi.ESC {
		s.escapeTime = now
	}
}

// IsBlockingReader reports whether the program reads input only after it has
// finished with the last. It remembers a reader that is slow to block again.
func (s *Sequence) IsBlockingReader(source probe.Source) bool {
	if s.Job.State == pty.Reading {
		s.readerPID = s.Job.PID
	}
	return !s.shell.IsAtPrompt() && (s.Job.State == pty.Reading ||
		s.Job.State == pty.Working && s.Job.PID == s.readerPID ||
		s.Job.State == pty.Listening && source.Line().Canonical)
}

// isPaced reports whether keys must be written one at a time.
func (s *Sequence) isPaced(source probe.Source) bool {
	line := source.Line()
	return !s.unpaced && !s.shell.IsAtPrompt() && (line.Raw() || !line.Known)
}

// CountBatchableKeys returns how many leading keys can share one write without a visible difference.
func (s *Sequence) CountBatchableKeys(source probe.Source, pending []string) int {
	needsOwnWrite := func(key string) bool {
		return key == "\x1b" || s.shell.IsAtPrompt() && (strings.ContainsAny(key, "\r\n") || keys.StartsWithInterrupt([]byte(key)))
	}
	count := 1
	if s.delay == nil && !s.isPaced(source) {
		for count < len(pending) && !needsOwnWrite(pending[count-1]) && !needsOwnWrite(pending[count]) {
			count++
		}
	}
	return count
}

// SplitLongLines handles lines that the kernel would truncate in canonical mode.
// An end-of-file character passes the partial line to a reader and is not itself
// read. With no reader it could arrive later as a NUL, so such input is refused.
func (s *Sequence) SplitLongLines(data []byte, line pty.Line) ([]byte, error) {
	const maxLength = pty.MaxLine - 1
	length := s.lineLength
	if !line.Canonical {
		s.lineLength = 0
		return data, nil
	}
	split := make([]byte, 0, len(data))
	for _, b := range data {
		switch {
		case b == '\r' || b == '\n' || b == line.EOF || b == ansi.ETX || b == ansi.NAK:
			length = -1
		case length < maxLength:
		case s.Job.State == pty.Unknown || s.Job.State == pty.Unreadable:
			return nil, fmt.Errorf("the terminal would cut a line of more than %d bytes; send shorter lines, or give the program a file", maxLength)
		case !s.Job.State.IsAwaitingInput():
			return nil, fmt.Errorf("the terminal would cut a line of more than %d bytes, as nothing is reading it; wait until the program asks for input", maxLength)
		default:
			split, length = append(split, line.EOF), 0
		}
		split, length = append(split, b), length+1
	}
	s.lineLength = length
	return split, nil
}
