// Package pty runs one child on a pseudo-terminal, and reports what the
// operating system knows of it: the line discipline, the foreground job and
// the process tree. It never looks at the bytes that pass through.
//
// One goroutine may call Read and one Write; any may call the rest. What an
// operating system cannot tell is reported as unknown, never guessed.
package pty

import (
	"errors"
	"time"
)

const (
	hangUpTimeout = 200 * time.Millisecond // for programs to exit after SIGHUP
	killTimeout   = 2 * time.Second        // for a process stuck in the kernel
)

// Options says what to run.
type Options struct {
	Path       string // as returned by LookPath
	Argv, Env  []string
	Dir        string
	Cols, Rows int
	Raw        bool // no echo, line editing or signal keys; Windows has no such setting
	Umask      *int // nil for this process's; Windows has none
	// Tree tags the child's descendants, for KillOrphans. It must be unique among live children, and
	// is generated if empty.
	Tree string
	// WritableDirectories, if any, make the child run in a sandbox. Callers first use sandbox.Check.
	WritableDirectories []string
}

// ErrExited is returned by Read once, after the last byte that the child
// wrote. Its descendants may write more.
var ErrExited = errors.New("the child has exited")

// Status is how the child ended.
type Status struct {
	Code   int    // 128+n after signal n
	Signal string // that signal's description
}

// Line is the state of the line discipline. The zero value is unknown.
type Line struct {
	Known     bool
	Canonical bool // the kernel gathers input into lines
	Echo      bool
	EOF       byte // passes the partial line to the reader
	Signals   bool // the kernel turns keys such as Ctrl+C into signals
	// ReadTimeout ends a read that gets no input, if it is not 0.
	ReadTimeout time.Duration
}

// Raw reports whether the program is known to get input key by key.
func (l Line) Raw() bool { return l.Known && !l.Canonical }

// Process names a process.
type Process struct {
	PID  int
	Name string
}

// Job is a process group, named after its most relevant member.
type Job struct {
	Process
	State JobState
	// PollInterval is set if one thread reads the terminal while the main thread
	// sleeps. No input can end that sleep, so a key is processed only after it.
	PollInterval time.Duration
}

// JobState is what the kernel sees a job doing. Of its members' states, a job
// takes the last in this order.
type JobState uint8

// The states of a job.
const (
	Unknown    JobState = iota
	Asleep              // waiting for something other than the terminal
	Unreadable          // blocked, in a process whose system calls we may not read
	Listening           // waiting for the terminal among other things, with a timer, or with other threads
	Reading             // one thread, which only the terminal can wake
	Working             // running, or ready to
	Stopped
)

// IsAwaitingInput reports whether the job is waiting for the terminal.
func (s JobState) IsAwaitingInput() bool { return s == Listening || s == Reading }
