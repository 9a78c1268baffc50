package tuitest

import (
	"context"
	"os"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest/internal/inprocess"
)

// Workspace is a test's private work, home and temporary directories. Terminals run in it with [InWorkspace].
type Workspace struct {
	protocol.Workspace
	terminal *Terminal
}

// KeepHome leaves HOME and the XDG variables of a workspace's terminals as they are.
func KeepHome() Option { return With("keep_home", true) }

// InWorkspace starts a terminal in a workspace's work directory, with its home.
func InWorkspace(w *Workspace) Option { return With("workspace", w.ID) }

// CreateWorkspace creates a workspace and copies paths into it, as `isolate` does
// in a .tui file. It takes [KeepHome].
func CreateWorkspace(ctx context.Context, paths []string, opts ...Option) (*Workspace, error) {
	t, _, err := newTerminal(ctx, nil)
	if err != nil {
		return nil, err
	}
	manager, err := inprocess.GetServer()
	if err != nil {
		return nil, wrap(ctx, err)
	}
	t.client = client.Terminal{Transport: manager, Session: protocol.DefaultSession, Dir: t.client.Dir, Env: os.Environ(), Library: true}
	created, err := Call(ctx, t, protocol.CreateWorkspace, protocol.CreateWorkspaceArgs{Paths: paths}, opts...)
	if err != nil {
		return nil, err
	}
	return &Workspace{created, t}, nil
}

// Close closes the workspace's terminals and deletes its directories.
func (w *Workspace) Close() error {
	return callWithoutResult(context.Background(), w.terminal, protocol.RemoveWorkspace, protocol.RemoveWorkspaceArgs{ID: w.ID})
}
