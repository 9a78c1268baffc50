// Package must is package tuitest for tests. Its methods take no context and
// return no error: a failure ends the test. A terminal is closed when its test
// ends, and if the test failed, for whatever reason, the screen is logged and
// the trace is kept.
//
// Terminals are [tuitest.Strict]: undelivered input fails the test, and so does a
// program that has died unexpectedly by the end of it.
//
// Each terminal is a session of its own, so tests may call t.Parallel. As with
// t.Fatal, call the methods from the test's goroutine.
//
// To write snapshots, run the tests with TUI_TEST_UPDATE=1, with -tuitest.update,
// or with -update if the test package defines that flag.
package must

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/internal/inprocess"
)

var (
	update = flag.Bool("tuitest.update", false, "write the snapshots of terminals")
	// Snapshots stay with the package when a test calls t.Chdir.
	packageDir = inprocess.StartDirectory
)

// deadlineMargin is how long before go test's own timeout a wait fails, so that the failure shows
// the screen and not a goroutine dump.
const deadlineMargin = 2 * time.Second

// Terminal is a [tuitest.Terminal] that belongs to a test.
type Terminal struct {
	tb       testing.TB
	ctx      context.Context
	terminal *tuitest.Terminal
	*record
}

// record is what is known of a terminal for the test's log.
type record struct {
	shown  atomic.Bool                   // a failure has shown the screen
	closed atomic.Pointer[tuitest.State] // the state at Close

	report     *testReport
	isAttached bool
}

// Locator is a [tuitest.Locator] that belongs to a test.
type Locator struct {
	t       *Terminal
	locator tuitest.Locator
}

// Open starts a shell. See [tuitest.Open].
func Open(tb testing.TB, opts ...tuitest.Option) *Terminal {
	tb.Helper()
	return start(tb, prependStrict(opts), tuitest.Open)
}

// Run starts a program. See [tuitest.Run].
func Run(tb testing.TB, argv []string, opts ...tuitest.Option) *Terminal {
	tb.Helper()
	return start(tb, prependStrict(opts), func(ctx context.Context, opts ...tuitest.Option) (*tuitest.Terminal, error) {
		return tuitest.Run(ctx, argv, opts...)
	})
}

// Attach joins a session of the command line, which outlives the test. See [tuitest.Attach].
func Attach(tb testing.TB, name string, opts ...tuitest.Option) *Terminal {
	tb.Helper()
	return start(tb, opts, func(ctx context.Context, opts ...tuitest.Option) (*tuitest.Terminal, error) {
		return tuitest.Attach(ctx, name, opts...)
	})
}

func prependStrict(opts []tuitest.Option) []tuitest.Option {
	return append([]tuitest.Option{tuitest.Strict(true)}, opts...)
}

// printWarning also writes to stderr without -v, as go test then hides the log of a passing test.
func printWarning(tb testing.TB, warning string) {
	if fmt.Fprintln(tb.Output(), warning); !testing.Verbose() {
		fmt.Fprintf(os.Stderr, "%s: tui-test: %s\n", tb.Name(), warning)
	}
}

func start(tb testing.TB, opts []tuitest.Option, open func(context.Context, ...tuitest.Option) (*tuitest.Terminal, error)) *Terminal {
	tb.Helper()
	t := &Terminal{tb: tb, ctx: newTestContext(tb), record: &record{report: getTestReport(tb)}}
	defaults := []tuitest.Option{tuitest.SnapshotDir(packageDir), tuitest.OnWarning(func(warning string) { printWarning(tb, warning) })}
	var err error
	t.terminal, err = open(t.ctx, append(appendWorkspaceOption(defaults, tb), opts...)...)
	t.check(err)
	tb.Cleanup(t.cleanUp)
	t.isAttached = !t.report.addSession(t.terminal.Name())
	return t
}

// newTestContext outlives tb.Context, as clean-up functions may use the terminal.
func newTestContext(tb testing.TB) context.Context {
	if t, ok := tb.(*testing.T); ok {
		if deadline, ok := t.Deadline(); ok && time.Until(deadline) > 2*deadlineMargin {
			ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(-deadlineMargin))
			t.Cleanup(cancel)
			return ctx
		}
	}
	return context.Background()
}

func (t *Terminal) check(err error) {
	t.tb.Helper()
	if err != nil {
		t.noteScreenShown(err)
		t.tb.Fatal(err)
	}
}

func (t *Terminal) noteScreenShown(err error) { t.shown.Store(protocol.AsError(err).Screen != "") }

func (t *Terminal) cleanUp() {
	t.tb.Helper()
	failed := t.tb.Failed() || isPanicking()
	if failed && t.isAttached {
		t.saveAttachedTrace()
	} else if failed {
		t.report.hold()
	}
	if err := t.close(); err != nil {
		failed = true
		t.noteScreenShown(err)
		t.tb.Error(err)
	}
	if state := t.closed.Load(); failed && state != nil && !t.shown.Load() {
		fmt.Fprintf(t.tb.Output(), "program:  %s%s%s\n", state.Program, protocol.ScreenMarker, state.Text)
	}
}

// saveAttachedTrace is for a session of the command line, whose daemon has its trace.
func (t *Terminal) saveAttachedTrace() {
	if saved, err := t.terminal.SaveTrace(context.Background(), ""); err == nil { // the session may have been closed
		fmt.Fprintf(t.tb.Output(), "Trace:  %s\n", saved.Trace)
	}
}

// isPanicking is needed because a test that panics is marked as failed only after its clean-up.
func isPanicking() bool {
	callers := make([]uintptr, 32)
	return slices.ContainsFunc(callers[:runtime.Callers(0, callers)], func(pc uintptr) bool {
		return runtime.FuncForPC(pc-1).Name() == "runtime.gopanic"
	})
}

func (t *Terminal) close() error {
	if t.closed.Load() == nil {
		if state, err := t.terminal.State(context.Background()); err == nil {
			t.closed.Store(&state)
		}
	}
	return t.terminal.Close()
}

// Close ends the session before the test does.
func (t *Terminal) Close() {
	t.tb.Helper()
	t.check(t.close())
}

// For returns the same terminal, with its failures reported to a subtest.
func (t *Terminal) For(tb testing.TB) *Terminal {
	return &Terminal{tb, t.ctx, t.terminal, t.record}
}

// Try returns the same terminal, with methods that return their errors.
func (t *Terminal) Try() *tuitest.Terminal { return t.terminal }

// Try returns the same locator, with methods that return their errors.
func (l Locator) Try() tuitest.Locator { return l.locator }

// All returns a locator for each match now on the screen.
func (l Locator) All() (all []Locator) {
	l.t.tb.Helper()
	found, err := l.locator.All(l.t.ctx)
	l.t.check(err)
	for _, each := range found {
		all = append(all, Locator{l.t, each})
	}
	return all
}

// ExpectSnapshot is [tuitest.Terminal.ExpectSnapshot], under the update switch.
func (t *Terminal) ExpectSnapshot(name string, opts ...tuitest.Option) {
	t.tb.Helper()
	t.check(t.terminal.ExpectSnapshot(t.ctx, name, applyUpdateFlags(opts)...))
}

// ExpectFile is [tuitest.Terminal.ExpectFile], under the update switch.
func (t *Terminal) ExpectFile(path string, opts ...tuitest.Option) {
	t.tb.Helper()
	t.check(t.terminal.ExpectFile(t.ctx, path, applyUpdateFlags(opts)...))
}

func applyUpdateFlags(opts []tuitest.Option) []tuitest.Option {
	if packageFlag := flag.Lookup("update"); *update || packageFlag != nil && packageFlag.Value.String() == "true" {
		return append([]tuitest.Option{tuitest.UpdateOnce()}, opts...)
	}
	return opts
}
