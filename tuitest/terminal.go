// Package tuitest drives programs in a real terminal, from Go. The engine runs
// in this process, so there is no binary to install and no daemon.
//
// Start with [Open], [Run] or [Attach]. In a test, package
// [tuitest.example/tui-test/tuitest/must] offers the same methods without the
// contexts and errors. Everything here is safe for concurrent use.
//
// Waits and expectations retry until their timeout: the call's [Timeout], or
// else the session's. A context's deadline can only shorten that.
package tuitest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest/internal/inprocess"
)

var unnamed atomic.Int64

// Terminal is one session: a child, and the terminal that it runs in.
type Terminal struct {
	client    client.Terminal
	settings  settings
	timeouts  protocol.Timeouts
	attached  bool
	workspace string // its id, if the terminal runs in one
}

// Open starts a shell, and waits for its prompt. It takes [Shell], [NoRC] and
// the options of [Run].
func Open(ctx context.Context, opts ...Option) (*Terminal, error) {
	return start(ctx, protocol.Open, protocol.OpenArgs{}, opts)
}

// Run starts a program, which argv names first. It takes [Size], [Dir], [Env],
// [UnsetEnv], [Backend], [Profile], [Redact], [RedactPattern], [WaitReady],
// [InWorkspace], [Artifacts], [Name], [Replace], [Retries], [SnapshotDir] and [OnWarning].
func Run(ctx context.Context, argv []string, opts ...Option) (*Terminal, error) {
	if len(argv) == 0 {
		return nil, wrap(ctx, protocol.Usagef("Run needs a program; for a shell, use Open"))
	}
	return start(ctx, protocol.Run, protocol.RunArgs{Program: argv[0], Args: argv[1:]}, opts)
}

func start[A any](ctx context.Context, op protocol.Op[A, protocol.OpenResult], args A, opts []Option) (*Terminal, error) {
	t, opts, err := newTerminal(ctx, opts)
	if err != nil {
		return nil, err
	}
	if t.client.Transport, err = inprocess.GetServer(); err != nil {
		return nil, wrap(ctx, err)
	}
	named := t.client.Session != ""
	if !named {
		t.client.Session = fmt.Sprintf("go-%d-%d", os.Getpid(), unnamed.Add(1))
	}
	for retries := t.settings.Retries; ; retries-- {
		opened, err := Call(ctx, t, op, args, opts...)
		if err == nil {
			return t, t.loadTimeouts(ctx)
		}
		if opened.ShellPID != 0 && !opened.Reused { // the child started, but no Terminal will own it
			_ = t.Close()
		}
		if retries <= 0 || errors.Is(err, ErrUsage) || ctx.Err() != nil {
			return nil, err
		}
	}
}

// Attach joins a session that the command line has opened. It takes
// [SnapshotDir] and [OnWarning].
func Attach(ctx context.Context, name string, opts ...Option) (*Terminal, error) {
	t, rest, err := newTerminal(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := apply(&protocol.None{}, "Attach", rest); err != nil {
		return nil, wrap(ctx, err)
	}
	daemons := client.NewDaemons()
	daemons.Executable = "tui-test" // this program could not be a daemon, should a Call need one
	t.client.Transport, t.client.Session, t.attached = daemons, name, true
	if err := t.loadTimeouts(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// newTerminal returns the options that are for the engine.
func newTerminal(ctx context.Context, opts []Option) (t *Terminal, rest []Option, err error) {
	t = &Terminal{client: client.Terminal{Library: true}}
	for _, o := range opts {
		if apply(&t.settings, "", []Option{o}) != nil {
			rest = append(rest, o)
		}
	}
	t.client.Session, t.client.OperationName = t.settings.Name, t.settings.OperationName
	t.client.Dir, err = os.Getwd()
	return t, rest, wrap(ctx, err)
}

func (t *Terminal) loadTimeouts(ctx context.Context) error {
	status, err := Call(context.WithoutCancel(ctx), t, protocol.DaemonStatus, protocol.None{})
	if err != nil {
		return err
	}
	if status.Timeouts == nil {
		return wrap(ctx, protocol.NoSession(t.Name()))
	}
	t.timeouts = *status.Timeouts
	return nil
}

// Name is the session's name.
func (t *Terminal) Name() string { return t.client.Session }

// Restart ends the child and starts it again as before. It takes [Grace].
func (t *Terminal) Restart(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.Restart, protocol.RestartArgs{}, opts...)
}

// Verify makes the end-of-test checks of a [Strict] session: the program has not
// died unexpectedly, and a final snapshot still matches.
func (t *Terminal) Verify(ctx context.Context) error {
	return callWithoutResult(ctx, t, protocol.Verify, protocol.None{})
}

// Interrupt kills the child and fails the session's pending waits. The screen stays readable.
func (t *Terminal) Interrupt(ctx context.Context) error {
	return callWithoutResult(ctx, t, protocol.Interrupt, protocol.None{})
}

// Close ends the session and every process that it started, and may be called
// again. A session that was joined with [Attach] is left running.
func (t *Terminal) Close() error {
	ctx := context.Background()
	if t.attached {
		return wrap(ctx, t.client.Transport.Close())
	}
	return callWithoutResult(ctx, t, protocol.Close, protocol.CloseArgs{})
}

// Sessions lists the names of this process's open sessions, in order.
func Sessions() []string {
	if e, err := inprocess.GetServer(); err == nil {
		return e.Names()
	}
	return nil
}

// CloseAll closes this process's sessions, which ends their waits.
func CloseAll() error {
	e, err := inprocess.GetServer()
	if err == nil {
		_, err = client.Call(context.Background(), &client.Terminal{Transport: e, Session: protocol.DefaultSession}, protocol.Close, protocol.CloseArgs{All: true})
	}
	return wrap(context.Background(), err)
}
