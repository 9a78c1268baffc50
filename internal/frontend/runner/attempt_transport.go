package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/protocol"
)

const (
	// previousExitTimeoutMS is how long a spawn waits for the session's previous program to exit.
	previousExitTimeoutMS = 2000
	setupSessionPrefix    = "setup-"
)

// Call implements client.Transport. It applies the test's isolation, defaults
// and secrets to every request, and fails on results that a test must not ignore.
func (a *Attempt) Call(ctx context.Context, req *protocol.Request, result any) (err error) {
	if err := a.checkFailedCommands(req); err != nil {
		return err
	}
	a.mu.Lock()
	a.lastSession = req.Session
	a.mu.Unlock()
	if provider, ok := req.Args.(protocol.TextProvider); ok {
		text, source := provider.TextArgs()
		source.Secret = source.Secret || slices.Contains(a.secrets, *text)
	}
	if req.Op == protocol.ExpectFile.Spec {
		req.Caller.Dir = a.workDirectory
	}
	if spawner, ok := req.Args.(interface{ SpawnArgs() *protocol.Spawn }); ok {
		err = a.spawn(ctx, req, spawner.SpawnArgs(), result)
	} else if getSnapshotFields(req.Args).name != nil {
		err = a.compareSnapshot(ctx, req, result)
	} else {
		err = a.engine.Call(ctx, req, result)
	}
	if err != nil {
		return err
	}
	return a.checkResult(req, result)
}

// Close implements client.Transport.
func (a *Attempt) Close() error { return a.engine.Close() }

// spawn never reuses a live program in place of the requested one. That program
// may be about to exit, so spawn waits for it.
func (a *Attempt) spawn(ctx context.Context, req *protocol.Request, spawn *protocol.Spawn, result any) error {
	if run, ok := req.Args.(*protocol.RunArgs); ok && run.Cwd == "" && a.isUncopiedProgram(run.Program) {
		return protocol.Usagef("'%s' is beside the test, and isolate starts it in an empty directory; run ${TEST_DIR}/%s", run.Program, filepath.Clean(run.Program))
	}
	if flag := a.test.variant.findConflict(spawn); flag != "" && req.Session == protocol.DefaultSession {
		return protocol.Usagef("%s would override the matrix; remove it from this line", flag)
	}
	if err := a.applySpawnDefaults(req, spawn); err != nil {
		return err
	}
	err := a.engine.Call(ctx, req, result)
	_, isShell := req.Args.(*protocol.OpenArgs)
	if opened, ok := result.(*protocol.OpenResult); !ok || !opened.Reused || isShell && opened.Warning == "" {
		return err
	}
	session := &client.Terminal{Transport: a.engine, Session: req.Session}
	if _, err := client.Call(ctx, session, protocol.WaitExit, protocol.Wait{Timeout: new(int64(previousExitTimeoutMS))}); err != nil {
		return protocol.Usagef("the session's last program is still running, so this line would start nothing; put `wait exit` before it, or pass --restart")
	}
	return a.engine.Call(ctx, req, result)
}

// applySpawnDefaults fills in what the line omits from the matrix, then from the suite.
func (a *Attempt) applySpawnDefaults(req *protocol.Request, spawn *protocol.Spawn) (err error) {
	v := a.test.variant
	if v.profile != "" && spawn.ProfileName == "" {
		if spawn.Profile, err = config.Load(a.getConfigOptions(spawn.Config, v.profile)); err != nil {
			return protocol.Usagef("%v", err)
		}
	}
	spawn.SnapshotDirectories = []string{a.Terminal.Dir}
	req.Caller.Dir, req.Caller.Env = a.workDirectory, a.env
	spawn.Cols, spawn.Rows = cmp.Or(spawn.Cols, v.cols, a.suite.Cols), cmp.Or(spawn.Rows, v.rows, a.suite.Rows)
	spawn.Strict = true
	if a.test.sandboxed {
		spawn.Sandbox = []string{a.workspace.Root}
	}
	spawn.Backend = cmp.Or(spawn.Backend, v.backend)
	spawn.Env = slices.Concat(a.sessionEnv.Without(spawn.UnsetEnv...), spawn.Env)
	spawn.Profile.Redact = slices.Concat(spawn.Profile.Redact, a.getRedactions())
	spawn.Profile.Recording.Directory = "" // tests would overwrite each other's recordings in a shared one
	return nil
}

// isUncopiedProgram reports whether a relative path exists in the test's directory but not in its work directory.
func (a *Attempt) isUncopiedProgram(path string) bool {
	existsIn := func(directory string) bool {
		_, err := os.Stat(protocol.Caller{Dir: directory}.Abs(path))
		return err == nil
	}
	return filepath.Base(path) != path && !existsIn(a.workDirectory) && existsIn(a.Terminal.Dir)
}

// runSetup runs a shell command in a session of its own, so that a failure shows
// its output and its background processes last until the test ends.
func (a *Attempt) runSetup(ctx context.Context, command string, wait protocol.Wait) (err error) {
	args := protocol.RunArgs{Program: "sh", Args: []string{"-ec", "trap '' HUP; exec </dev/null; " + command}}
	if runtime.GOOS == "windows" {
		args = protocol.RunArgs{Program: "cmd", Args: []string{"/d", "/c", command}}
	}
	if args.Profile, err = config.Load(a.getConfigOptions("", a.test.variant.profile)); err != nil {
		return protocol.Usagef("%v", err)
	}
	args.Cols, args.Rows, args.Env = 120, 30, []string{"PAGER=cat", "GIT_PAGER=cat"}
	terminal := *a.Terminal
	terminal.Session = fmt.Sprint(setupSessionPrefix, len(a.stepStarts))
	if _, err := client.Call(ctx, &terminal, protocol.Run, args); err != nil {
		return err
	}
	_, err = client.Call(ctx, &terminal, protocol.ExpectExitCode, protocol.ExitCodeArgs{Wait: wait})
	return err
}

func isSetupSession(name string) bool { return strings.HasPrefix(name, setupSessionPrefix) }
