package must

import (
	"slices"
	"sync"
	"testing"
	"time"

	"tuitest.example/tui-test/tuitest"
)

// workspaces maps each isolated test to its *tuitest.Workspace.
var workspaces sync.Map

// Isolate gives the terminals that tb opens from now on private work and home
// directories, with copies of paths, until the test ends. It takes [tuitest.KeepHome].
// A subtest's terminals share them through [tuitest.InWorkspace].
func Isolate(tb testing.TB, paths []string, opts ...tuitest.Option) *tuitest.Workspace {
	tb.Helper()
	if _, ok := workspaces.Load(tb); ok {
		tb.Fatal("Isolate was already called in this test; pass all the paths in one call")
	}
	workspace, err := tuitest.CreateWorkspace(tb.Context(), paths, opts...)
	if err != nil {
		tb.Fatal(err)
	}
	workspaces.Store(tb, workspace)
	tb.Cleanup(func() {
		workspaces.Delete(tb)
		if err := workspace.Close(); err != nil {
			tb.Error(err)
		}
	})
	return workspace
}

// appendWorkspaceOption adds tb's workspace, if it has one.
func appendWorkspaceOption(opts []tuitest.Option, tb testing.TB) []tuitest.Option {
	if workspace, ok := workspaces.Load(tb); ok {
		return append(slices.Clip(opts), tuitest.InWorkspace(workspace.(*tuitest.Workspace)))
	}
	return opts
}

// WaitUntilPasses is [tuitest.WaitUntilPasses]. In block, use [Terminal.Try],
// whose methods return their errors.
func WaitUntilPasses(tb testing.TB, timeout time.Duration, block func() error) {
	tb.Helper()
	if err := tuitest.WaitUntilPasses(newTestContext(tb), timeout, block); err != nil {
		tb.Fatal(err)
	}
}
