package engine

import (
	"errors"
	"os"
	"path/filepath"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/protocol"
)

func (m *Manager) createWorkspace(c *session.Call, args *protocol.CreateWorkspaceArgs) (protocol.Workspace, error) {
	directories, err := isolation.Create(c.Caller.Abs(os.TempDir()))
	if err != nil {
		return protocol.Workspace{}, err
	}
	env := c.Caller.Env
	if env == nil {
		env = os.Environ()
	}
	fixtures := isolation.Fixtures{Paths: args.Paths, Directory: c.Caller.Abs(args.Directory), UserHome: isolation.GetUserHome(env), Excluded: []string{directories.Root}}
	if err := directories.Copy(c.Context, fixtures); err != nil {
		directories.Remove()
		return protocol.Workspace{}, protocol.Usagef("isolate: %v", err)
	}
	id := filepath.Base(directories.Root)
	m.workspaces.Store(id, &session.Workspace{Workspace: directories, KeepHome: args.KeepHome})
	return protocol.Workspace{ID: id, WorkDirectory: directories.WorkDirectory, HomeDirectory: directories.HomeDirectory}, nil
}

// findWorkspace returns nil for the empty id.
func (m *Manager) findWorkspace(id string) (*session.Workspace, error) {
	if id == "" {
		return nil, nil
	}
	if workspace, ok := m.workspaces.Load(id); ok {
		return workspace.(*session.Workspace), nil
	}
	return nil, protocol.Usagef("workspace %q does not exist, or was removed", id)
}

// removeWorkspace closes the workspace's sessions first, so that no program recreates a file.
func (m *Manager) removeWorkspace(_ *session.Call, args *protocol.RemoveWorkspaceArgs) (_ protocol.None, err error) {
	workspace, ok := m.workspaces.LoadAndDelete(args.ID)
	if !ok {
		return protocol.None{}, nil
	}
	for _, name := range m.Names() {
		if s := m.findSession(name); s != nil && s.Plan.Isolation == workspace {
			err = errors.Join(err, m.removeSession(name))
		}
	}
	workspace.(*session.Workspace).Remove()
	return protocol.None{}, err
}

func (m *Manager) removeAllWorkspaces() {
	for id := range m.workspaces.Range {
		_, _ = m.removeWorkspace(nil, &protocol.RemoveWorkspaceArgs{ID: id.(string)}) // its sessions are already closed
	}
}
