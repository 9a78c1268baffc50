// Package daemon serves sessions to other processes over JSON-RPC. The daemon
// of the command line holds one session, and ends with it.
package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/sys/reaper"
	"tuitest.example/tui-test/protocol"
)

const (
	// A daemon that gets no request for this long has been abandoned.
	defaultIdleTimeout = 4 * time.Hour
	checkInterval      = 10 * time.Second
	// replyDrainTimeout is how long last replies have to be written.
	replyDrainTimeout = 250 * time.Millisecond
)

type daemon struct {
	spec     protocol.DaemonSpec
	home     paths.Home
	log      *trafficlog.Log
	listener *ipc.Listener
	sessions *engine.Manager

	stopOnce sync.Once
	stopErr  error
	stopped  chan struct{}

	mu          sync.Mutex
	requests    int // running now
	lastRequest time.Time
	drained     chan struct{} // closed when no request is running
}

// Main runs the daemon, and returns its exit code. It reports readiness, or the start-up error, to
// the client on stdout.
func Main(spec string) int {
	closeInheritedFiles()
	reaper.Prestart()
	d := &daemon{stopped: make(chan struct{}), lastRequest: time.Now()}
	if err := d.listen(spec); err != nil {
		fmt.Println(err)
		return protocol.KindDaemon.ExitCode()
	}
	fmt.Println(protocol.DaemonReady)
	d.run()
	return 0
}

func (d *daemon) listen(spec string) (err error) {
	if err := protocol.Unmarshal([]byte(spec), &d.spec); err != nil {
		return err
	}
	name := d.spec.Session
	d.home = paths.Home{Dir: d.spec.Dir, Recordings: d.spec.Recordings}
	if err := errors.Join(protocol.CheckSessionName(name), d.home.PrepareSocket(name)); err != nil {
		return err
	}
	if d.spec.Verbose {
		if err := paths.CheckLogPath(d.home.Log(name)); err != nil {
			return err
		}
		if d.log, err = trafficlog.Create(d.home.Log(name)); err != nil {
			return err
		}
	}
	if d.listener, err = ipc.Listen(d.home.Socket(name)); err != nil {
		return err
	}
	tree := rand.Text()
	if err := cmp.Or(
		os.WriteFile(d.home.PIDFile(name), []byte(strconv.Itoa(os.Getpid())), 0o600),
		os.WriteFile(d.home.TreeFile(name), []byte(tree), 0o600),
	); err != nil {
		d.home.Release(name)
		return errors.Join(err, d.listener.Close())
	}
	d.sessions = engine.NewManager(engine.Options{Home: d.home, Log: d.log, Tree: tree})
	d.log.Eventf("daemon %s started, pid %d", protocol.Version, os.Getpid())
	return nil
}

func (d *daemon) run() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT) // before a child can inherit an ignored SIGINT
	go acceptAll(d.listener, func(stream io.ReadWriter) { serve(context.Background(), stream, d) })
	idleLimit := defaultIdleTimeout
	if ms, _ := strconv.ParseInt(os.Getenv("TUI_TEST_DAEMON_IDLE_MS"), 10, 64); ms > 0 {
		idleLimit = protocol.Millis(ms)
	}
	go d.home.RemoveExpiredFiles()
	for checks := time.NewTicker(min(checkInterval, idleLimit)); ; {
		select {
		case sig := <-signals:
			_ = d.stop(sig.String())
		case <-checks.C:
			if !d.listener.IsReachable() {
				_ = d.stop("its socket was deleted")
			} else if d.getIdleDuration() >= idleLimit {
				_ = d.stop("it was abandoned")
			}
		case <-d.stopped:
			d.waitForReplies()
			return
		}
	}
}

// begin implements service.
func (d *daemon) begin() (end func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.requests++
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.lastRequest = time.Now()
		if d.requests--; d.requests == 0 && d.drained != nil {
			close(d.drained)
			d.drained = nil
		}
	}
}

func (d *daemon) getIdleDuration() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.requests > 0 {
		return 0
	}
	return time.Since(d.lastRequest)
}

func (d *daemon) waitForReplies() {
	drained := make(chan struct{})
	d.mu.Lock()
	d.drained = drained
	waiting := d.requests > 0
	d.mu.Unlock()
	if waiting {
		select {
		case <-drained:
		case <-time.After(replyDrainTimeout):
		}
	}
}

// call implements service.
func (d *daemon) call(ctx context.Context, req *protocol.Request, malformed error, result any) error {
	req.Session = d.spec.Session
	if req.Op == protocol.Close.Spec { // supported between any two versions
		outcome := &protocol.FinishTraceArgs{Failed: req.Args.(*protocol.CloseArgs).Failed}
		err := d.sessions.Call(ctx, &protocol.Request{Op: protocol.FinishTrace.Spec, Session: req.Session, Args: outcome}, result)
		return cmp.Or(d.stop("it was closed"), protocol.IgnoreNoSession(err))
	}
	if err := d.checkVersion(req); err != nil {
		return err
	}
	if malformed != nil {
		return malformed
	}
	err := d.sessions.Call(ctx, req, result)
	if err != nil && req.Op.Spawns && !d.spec.Stay && d.isOnlyRequest() && len(d.sessions.Names()) == 0 {
		_ = d.stop("its terminal did not open")
	}
	return err
}

func (d *daemon) isOnlyRequest() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.requests == 1
}

// checkVersion exits in favour of another version's daemon, if no terminal is live or the two
// protocols are incompatible.
func (d *daemon) checkVersion(req *protocol.Request) error {
	caller, name := req.Caller, d.spec.Session
	foreign := caller.Revision != 0 && caller.Revision != protocol.Revision
	// One that has yet to open a terminal was started by this very call.
	stale := caller.Version != "" && caller.Version != protocol.Version && !d.sessions.Live(name) &&
		(d.spec.Stay || len(d.sessions.Names()) > 0)
	var message string
	switch {
	case req.Op.Spawns && (foreign || stale):
		_ = d.stop("version " + caller.Version + " replaces it")
		message = fmt.Sprintf("replaced the daemon for session '%s', which was version %s", name, protocol.Version)
	case foreign:
		message = fmt.Sprintf("the daemon for session '%s' is version %s, which %s cannot talk to; close the session, or open it again", name, protocol.Version, caller.Version)
	default:
		return nil
	}
	return protocol.Errorf(protocol.KindDaemon, "%s", message).WithReason(protocol.ReasonDaemonOutdated)
}

// stop ends the session before it releases the socket, so that the next daemon of this name never
// sees this one's recording or files.
func (d *daemon) stop(why string) error {
	d.stopOnce.Do(func() {
		d.log.Eventf("daemon stopping: %s", why)
		d.stopErr = d.sessions.Close()
		if d.listener.IsReachable() {
			d.home.Release(d.spec.Session)
		}
		_ = d.listener.Close()
		close(d.stopped)
	})
	return d.stopErr
}
