package client

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// startTimeout is generous, as hundreds of daemons may be starting at once.
const startTimeout = 20 * time.Second

// Started reports whether Start started or restarted a daemon.
type Started struct {
	Started, Restarted bool
}

// Start ensures that a session has a daemon, of this version if it can be replaced.
func (d *Daemons) Start(ctx context.Context, session string) (result Started, err error) {
	conn, err := d.connect(session)
	if err == nil {
		status, err := Call(ctx, &Terminal{Transport: conn, Session: session}, protocol.DaemonStatus, protocol.None{})
		busy := status.ShellPID != nil && status.Exited == nil
		if err == nil && (status.Version == protocol.Version || busy) || err != nil && protocol.ReasonOf(err) != protocol.ReasonDaemonOutdated {
			return result, err
		}
		if _, err := d.Stop(ctx, session); err != nil {
			return result, err
		}
		result.Restarted = true
	} else if !errors.Is(err, ipc.ErrNoListener) {
		return result, newUnreachableError(session, err)
	}
	_, result.Started, err = d.start(ctx, session, true)
	return result, err
}

// start runs a daemon, unless another caller has already started one. Without stay, the daemon
// exits if its first terminal fails to open.
func (d *Daemons) start(ctx context.Context, session string, stay bool) (conn *Conn, started bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err = d.withStartLock(ctx, session, func() error {
		if conn, err = d.connect(session); !errors.Is(err, ipc.ErrNoListener) {
			return err
		}
		d.killOrphans(session)
		if err := d.launch(ctx, session, stay); err != nil {
			return err
		}
		started = true
		conn, err = d.connect(session)
		return err
	})
	if err != nil {
		return nil, false, protocol.Errorf(protocol.KindDaemon, "failed to start daemon: %v", err)
	}
	if started && d.Verbose {
		d.notify("logging to %s", d.home.Log(session))
	}
	return conn, started, nil
}

// withStartLock runs work under a file lock, and then deletes the file.
func (d *Daemons) withStartLock(ctx context.Context, session string, work func() error) error {
	if err := paths.MakePrivate(d.home.Dir); err != nil {
		return err
	}
	for {
		lock := flock.New(d.home.StartLock(session))
		if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
			return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
		}
		// The holder before us deleted the file that we may have opened.
		held, _ := lock.Stat()
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			return errors.Join(work(), release(lock))
		}
		if err := lock.Close(); err != nil {
			return err
		}
	}
}

// clearStale removes what a killed daemon left behind.
func (d *Daemons) clearStale(ctx context.Context, session string) {
	if _, err := os.Stat(d.home.PIDFile(session)); err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	_ = d.withStartLock(ctx, session, func() error { // stale files are harmless
		if _, err := d.connect(session); !errors.Is(err, ipc.ErrNoListener) {
			return nil
		}
		d.killOrphans(session)
		d.home.Release(session)
		return os.Remove(d.home.Socket(session))
	})
}

// killOrphans ends the processes of a daemon that was killed, if there was one.
func (d *Daemons) killOrphans(session string) {
	if tree, _ := os.ReadFile(d.home.TreeFile(session)); len(tree) > 0 {
		pty.KillOrphans(string(tree))
	}
}

// launch runs a daemon, and waits for the line that it prints once it listens.
func (d *Daemons) launch(ctx context.Context, session string, stay bool) (err error) {
	program := d.Executable
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return err
		}
	}
	spec, err := protocol.Marshal(protocol.DaemonSpec{
		Session: session, Dir: d.home.Dir, Recordings: d.home.Recordings, Verbose: d.Verbose, Stay: stay,
	})
	if err != nil {
		return err
	}
	cmd := exec.Command(program, protocol.DaemonCommand, string(spec))
	announcement, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	stopKiller := context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })
	line, _ := bufio.NewReader(io.LimitReader(announcement, 4096)).ReadString('\n')
	stopKiller()
	if line = strings.TrimSpace(line); line == protocol.DaemonReady {
		go func() { _ = cmd.Wait() }() // in a caller that outlives it
		return nil
	}
	err = cmd.Wait()
	return errors.New(cmp.Or(line, fmt.Sprint("it ended without a word: ", cmp.Or(ctx.Err(), err))))
}
