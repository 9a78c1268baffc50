package session

import (
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/protocol"
)

// Workspace is the private directories in which a library's test runs its sessions.
type Workspace struct {
	*isolation.Workspace
	KeepHome bool
}

// isolateCaller returns caller as if it ran in the workspace. A nil workspace changes nothing.
func (w *Workspace) isolateCaller(caller protocol.Caller) (protocol.Caller, error) {
	if w == nil {
		return caller, nil
	}
	env, err := environ.List(caller.Env), error(nil)
	if !w.KeepHome {
		env, err = w.UsePrivateHome(env)
	}
	caller.Dir, caller.Env = w.WorkDirectory, env.With(isolation.WorkDirectoryVariable+"="+w.WorkDirectory, "TMPDIR="+w.TempDirectory)
	return caller, err
}

// GetMaskPatterns returns the masks that hide what varies in the workspace's paths. A nil workspace has none.
func (w *Workspace) GetMaskPatterns() []string {
	if w == nil {
		return nil
	}
	return []string{w.GetMaskPattern()}
}
