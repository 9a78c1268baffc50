package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

const (
	// maxSpawnAttempts allows for daemons that were exiting when reached.
	maxSpawnAttempts = 5
	exitTimeout      = 5 * time.Second
)

// Daemons is the Transport to the sessions of the command line, each of which
// has a daemon of its own. It starts one for an operation that spawns.
type Daemons struct {
	// Executable is the tui-test to run as a daemon; this program if empty.
	Executable string
	// Verbose has the daemons that are started keep a log.
	Verbose bool
	// Notify, if set, receives notices about a daemon.
	Notify func(note string)

	home  paths.Home
	mu    sync.Mutex
	conns map[string]*Conn
}

// NewDaemons returns the Transport to this user's daemons.
func NewDaemons() *Daemons { return DaemonsAt(paths.Find()) }

// DaemonsAt returns the Transport to the daemons of another home.
func DaemonsAt(h paths.Home) *Daemons { return &Daemons{home: h, conns: map[string]*Conn{}} }

func (d *Daemons) notify(format string, args ...any) {
	if d.Notify != nil {
		d.Notify(fmt.Sprintf(format, args...))
	}
}

// Call implements Transport.
func (d *Daemons) Call(ctx context.Context, req *protocol.Request, result any) (err error) {
	switch req.Op {
	case protocol.Sessions.Spec:
		*result.(*protocol.SessionList) = protocol.SessionList{Sessions: d.Running()}
		return nil
	case protocol.Close.Spec:
		args := req.Args.(*protocol.CloseArgs)
		if args.All {
			_, err := d.StopAll(ctx)
			return err
		}
		if err := d.stop(ctx, req.Session, args, result); err != nil && !errors.Is(err, ipc.ErrNoListener) {
			return newUnreachableError(req.Session, err)
		}
		return nil
	}
	for range maxSpawnAttempts {
		var conn *Conn
		if conn, err = d.connect(req.Session); errors.Is(err, ipc.ErrNoListener) && req.Op.Spawns {
			conn, _, err = d.start(ctx, req.Session, false)
		} else if err == nil && d.Verbose && req.Op.Spawns {
			d.notify("the daemon for session '%s' was already running, so --verbose has no effect; close it first", req.Session)
		}
		if err != nil {
			return newUnreachableError(req.Session, err)
		}
		err = conn.Call(ctx, req, result)
		switch reason := protocol.ReasonOf(err); {
		case reason == protocol.ReasonDaemonOutdated && req.Op.Spawns:
			d.notify("%v", err)
		case reason == protocol.ReasonDaemonClosing && !req.Op.Spawns:
			return protocol.NoSession(req.Session)
		case reason == protocol.ReasonDaemonClosing, reason == protocol.ReasonConnectionLost && req.Op.Spawns:
		default:
			return err
		}
		waitForExit(conn)
	}
	return err
}

func newUnreachableError(session string, err error) error {
	if errors.Is(err, ipc.ErrNoListener) {
		return protocol.NoSession(session)
	}
	if e, ok := errors.AsType[*protocol.Error](err); ok {
		return e
	}
	return protocol.Errorf(protocol.KindDaemon, "request failed: %v", err)
}

// waitForExit waits for a daemon's end to close the connection.
func waitForExit(conn *Conn) {
	select {
	case <-conn.Done():
	case <-time.After(exitTimeout):
		_ = conn.Close()
	}
}

// connect returns a live connection to a session's daemon, or ipc.ErrNoListener.
func (d *Daemons) connect(session string) (*Conn, error) {
	if err := protocol.CheckSessionName(session); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if conn := d.conns[session]; conn != nil {
		select {
		case <-conn.Done():
			delete(d.conns, session)
		default:
			return conn, nil
		}
	}
	stream, err := ipc.Dial(d.home.Socket(session))
	if err != nil {
		return nil, err
	}
	d.conns[session] = NewConn(stream)
	return d.conns[session], nil
}

// Running lists, in order, the sessions whose daemon is listening.
func (d *Daemons) Running() []string {
	names := slices.DeleteFunc(d.home.ListSessionsWithPIDFile(), func(name string) bool {
		stream, err := ipc.Dial(d.home.Socket(name))
		if err == nil {
			_ = stream.Close()
		}
		return errors.Is(err, ipc.ErrNoListener)
	})
	slices.Sort(names)
	return append([]string{}, names...)
}

// Stop ends sessions and their daemons, and returns those that were running.
func (d *Daemons) Stop(ctx context.Context, sessions ...string) (stopped []string, err error) {
	errs := make([]error, len(sessions))
	var wg sync.WaitGroup
	for i, name := range sessions {
		wg.Go(func() { errs[i] = d.stop(ctx, name, &protocol.CloseArgs{}, &protocol.SavedTrace{}) })
	}
	wg.Wait()
	stopped = []string{}
	for i, name := range sessions {
		if errs[i] == nil {
			stopped = append(stopped, name)
		} else if !errors.Is(errs[i], ipc.ErrNoListener) {
			err = newUnreachableError(name, errs[i])
		}
	}
	return stopped, err
}

// StopAll is Stop for every session, and cleans up after daemons that were killed.
func (d *Daemons) StopAll(ctx context.Context) (stopped []string, err error) {
	for _, name := range d.home.ListSessionsWithPIDFile() {
		if _, err := os.Stat(d.home.TreeFile(name)); err == nil { // another program's pid file has none
			d.clearStale(ctx, name)
		}
	}
	return d.Stop(ctx, d.Running()...)
}

func (d *Daemons) stop(ctx context.Context, session string, args *protocol.CloseArgs, result any) error {
	conn, err := d.connect(session)
	if errors.Is(err, ipc.ErrNoListener) {
		d.clearStale(ctx, session)
	}
	if err != nil {
		return err
	}
	err = (&Terminal{Transport: conn, Session: session}).Do(ctx, protocol.Close.Spec, args, result)
	switch protocol.ReasonOf(err) {
	case protocol.ReasonUnresponsive:
		return d.kill(session)
	case protocol.ReasonDaemonClosing, protocol.ReasonConnectionLost:
		err = nil
	}
	waitForExit(conn)
	return err
}

// kill ends a daemon that holds its socket but does not answer.
func (d *Daemons) kill(session string) error {
	text, err := os.ReadFile(d.home.PIDFile(session))
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil || pid < 2 {
		return fmt.Errorf("the daemon is not responding, and %s does not hold its pid", d.home.PIDFile(session))
	}
	conn, err := d.connect(session)
	if err != nil {
		return err
	}
	process, err := os.FindProcess(pid)
	if err == nil {
		err = process.Kill()
	}
	if err != nil {
		return err
	}
	d.notify("the daemon for session '%s' was not responding, and was killed", session)
	waitForExit(conn)
	d.clearStale(context.Background(), session)
	return nil
}

// Close disconnects from every daemon. Their sessions keep running.
func (d *Daemons) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	var errs []error
	for _, conn := range d.conns {
		errs = append(errs, conn.Close())
	}
	clear(d.conns)
	return errors.Join(errs...)
}
