// Package doctor checks the installation: directories, daemons, shells and optional programs.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/render/encode"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// The statuses of a check. Only statusProblem makes doctor fail.
const (
	statusOK      = "ok"
	statusAbsent  = "absent"
	statusProblem = "problem"
)

// shellCheckTimeoutMS is the timeout of each step of checkShell.
const shellCheckTimeoutMS = 15000

// Options describes the environment to check.
type Options struct {
	// Terminal supplies the transport. Each check uses its own session name.
	Terminal client.Terminal
	// Shells are the names of the shells to open.
	Shells []string
	// ConfigError is the result of loading the configuration.
	ConfigError error
	GetCaller   func() (protocol.Caller, error)
	Getenv      func(string) string
}

// Run performs every check.
func Run(ctx context.Context, o *Options) protocol.DoctorReport {
	dirs := paths.Find()
	checks := []protocol.Check{
		newCheck("state", dirs.Dir, checkDirectoryWritable(dirs.Dir)),
		newCheck("recordings", dirs.Recordings, checkDirectoryWritable(dirs.Recordings)),
		newCheck("config", "valid", o.ConfigError),
	}
	checks = append(checks, checkEach(listSessionsWithFiles(dirs), func(name string) protocol.Check { return o.checkDaemon(ctx, dirs, name) })...)
	if checks[0].Status == statusOK { // otherwise every shell check would fail with the same error
		checks = append(checks, checkEach(o.Shells, func(shell string) protocol.Check { return o.checkShell(ctx, dirs, shell) })...)
	}
	checks = append(checks, checkProcessState(), checkFFmpeg(ctx))
	hasProblem := slices.ContainsFunc(checks, func(c protocol.Check) bool { return c.Status == statusProblem })
	return protocol.DoctorReport{Checks: checks, OK: !hasProblem}
}

func checkFFmpeg(ctx context.Context) protocol.Check {
	path, err := encode.FindFFmpeg()
	if err != nil {
		return protocol.Check{Name: "ffmpeg", Status: statusAbsent, Detail: "needed only for MP4 and WebM"}
	}
	encoder, err := encode.FindH264Encoder(ctx)
	return newCheck("ffmpeg", path+", with "+encoder, err)
}

// newCheck returns a passed check with detail, or a failed one if err is not nil.
func newCheck(name, detail string, err error) protocol.Check {
	if err == nil {
		return protocol.Check{Name: name, Status: statusOK, Detail: detail}
	}
	return protocol.Check{Name: name, Status: statusProblem, Detail: protocol.GetSummary(err)}
}

// checkEach runs checks concurrently, because each may wait until a timeout.
func checkEach(names []string, check func(string) protocol.Check) []protocol.Check {
	checks := make([]protocol.Check, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		wg.Go(func() { checks[i] = check(name) })
	}
	wg.Wait()
	return checks
}

func checkDirectoryWritable(dir string) error {
	if err := paths.MakePrivate(dir); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, "doctor")
	if err != nil {
		return err
	}
	_, err = probe.WriteString("write test")
	return cmp.Or(err, probe.Close(), os.Remove(probe.Name()))
}

// listSessionsWithFiles returns the sessions that have a pid file or a socket.
func listSessionsWithFiles(dirs paths.Home) []string {
	names := dirs.ListSessionsWithPIDFile()
	entries, _ := os.ReadDir(dirs.Dir) // another check reports a bad directory
	for _, e := range entries {
		// The sockets of semantic trees have names that no session can have.
		if name, ok := strings.CutSuffix(e.Name(), ".sock"); ok && protocol.CheckSessionName(name) == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (o *Options) newTerminal(session string) *client.Terminal {
	terminal := o.Terminal
	terminal.Session = session
	return &terminal
}

func (o *Options) checkDaemon(ctx context.Context, dirs paths.Home, session string) protocol.Check {
	status, err := client.Call(ctx, o.newTerminal(session), protocol.DaemonStatus, protocol.None{})
	if protocol.KindOf(err) == protocol.KindNoSession {
		err = fmt.Errorf("its daemon has exited and left stale files; `tui-test close --session %s` removes them", session)
		if !slices.Contains(dirs.ListSessionsWithPIDFile(), session) {
			err = fmt.Errorf("nothing listens at %s; delete it", dirs.Socket(session))
		}
	}
	return newCheck("session "+session, fmt.Sprintf("pid %d, version %s", status.PID, status.Version), err)
}

// isShellAbsent reports whether the shell's program is not on the PATH.
func (o *Options) isShellAbsent(dirs paths.Home, shell string) bool {
	caller, err := o.GetCaller()
	if err != nil || paths.MakePrivate(dirs.Scripts()) != nil {
		return false // opening the shell reports the error
	}
	launch, err := shellinteg.Prepare(shell, shellinteg.Options{Dir: dirs.Scripts(), Env: caller.Env})
	if err == nil {
		_, err = pty.LookPath(launch.Argv[0], caller.Dir, o.Getenv)
	}
	return errors.Is(err, exec.ErrNotFound)
}

// checkShell opens the shell, because the usual cause of a failure is in the
// user's start-up files.
func (o *Options) checkShell(ctx context.Context, dirs paths.Home, shell string) protocol.Check {
	name, terminal := "shell "+shell, o.newTerminal(fmt.Sprintf("doctor-%d-%s", os.Getpid(), shell))
	if o.isShellAbsent(dirs, shell) {
		return protocol.Check{Name: name, Status: statusAbsent, Detail: "not on the PATH"}
	}
	timeout := new(int64(shellCheckTimeoutMS))
	_, err := client.Call(ctx, terminal, protocol.Open, protocol.OpenArgs{Shell: shell, Spawn: protocol.Spawn{
		WaitReady: true, TimeoutReady: timeout, TimeoutCommand: timeout,
		Profile: protocol.Profile{Recording: protocol.Recording{Mode: "disabled"}},
	}})
	if err == nil {
		var result protocol.ExecResult
		if result, err = client.Call(ctx, terminal, protocol.Exec, protocol.ExecArgs{Command: "echo tracked"}); err == nil && !strings.Contains(result.Output, "tracked") {
			err = errors.New("a command's output was not captured")
		}
	}
	_, closeErr := client.Call(ctx, terminal, protocol.Close, protocol.CloseArgs{})
	check := newCheck(name, "opens, and its commands are tracked", cmp.Or(err, closeErr))
	if err != nil {
		check.Detail += fmt.Sprintf("; see whether `tui-test open --shell %s --no-rc` works", shell)
	}
	return check
}
