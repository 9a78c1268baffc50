// Package runner finds tests, runs them concurrently, and writes their reports.
// A test is a list of steps, from a .tui file, a Markdown file or a script. The
// runner has no engine and no command parser: its caller supplies both.
package runner

import (
	"context"
	"fmt"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// Test is steps that run in order, until one fails.
type Test struct {
	Name       string // the relative path and the variant, with control characters escaped
	File       string // absolute
	Steps      []Step
	ParseError *LocatedError

	isolated  bool // it has a private directory, so its repeats can run concurrently
	keepHome  bool
	sandboxed bool
	// extendedFile is the test that it extends, whose directory replaces its own.
	extendedFile string
	variant      variant
	// snapshotNames are those that its steps use, without the variant's suffix.
	// "" is a name that is unknown until run time.
	snapshotNames      []string
	variableNames      []string // that its lines refer to
	includes, fixtures []string // absolute paths
	commandTexts       []string // that may name files and programs
}

// Step is one line of a test.
type Step struct {
	Location
	source  string // as written; empty in a script or a console block
	execute func(context.Context, *Attempt) error
	// startsWork is set if the step starts a program or sends input.
	startsWork bool
	// label replaces the operation that a failure would otherwise quote.
	label string
}

// Location is a line in a test file or in a file that it includes.
type Location struct {
	File string // absolute
	Line int    // 0 for the whole file
}

// LocatedError is an error in the text of a test.
type LocatedError struct {
	Location
	Message string
}

func (l Location) errorf(format string, args ...any) *LocatedError {
	return &LocatedError{l, fmt.Sprintf(format, args...)}
}

// Commands parses and runs command lines.
type Commands interface {
	// Parse returns a command's operation and a pointer to its arguments.
	Parse(words []string) (*protocol.Spec, any, error)
	// Run executes a line on a terminal, or on another session of its transport.
	Run(ctx context.Context, t *client.Terminal, line script.Line, lookup func(variable string) (string, bool)) error
}

// Engine returns a transport to private sessions. It calls onTrace with each
// session's trace when that session closes.
type Engine func(h paths.Home, onTrace func(*trace.Trace)) client.Transport
