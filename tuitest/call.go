package tuitest

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest/internal/inprocess"
)

// Call performs any operation of package protocol. The methods of [Terminal] are built on it.
func Call[A, R any](ctx context.Context, t *Terminal, op protocol.Op[A, R], args A, opts ...Option) (result R, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if err := apply(&args, op.Command(), opts); err != nil {
		return result, wrap(ctx, err)
	}
	if spawner, ok := any(&args).(interface{ SpawnArgs() *protocol.Spawn }); ok {
		t.workspace = spawner.SpawnArgs().Workspace
	}
	running, stop := t.fitDeadline(ctx, op.Timeout, &args)
	defer stop()
	terminal := t.client
	if !op.ReadOnly {
		terminal.Location = inprocess.GetCallerLocation()
	}
	if file, ok := any(&args).(*protocol.FileArgs); ok && t.workspace == "" && file.Path != "" && !strings.HasPrefix(file.Path, "~/") {
		file.Path = protocol.Caller{Dir: terminal.Dir}.Abs(file.Path) // before Dir changes
	}
	if op.Spec == protocol.ExpectSnapshot.Spec || op.Spec == protocol.ExpectFile.Spec {
		terminal.Dir = protocol.Caller{Dir: terminal.Dir}.Abs(t.settings.SnapshotDir)
	}
	result, err = client.Call(running, &terminal, op, args)
	if noter, ok := any(result).(protocol.WarningReporter); ok && noter.GetWarning() != "" && t.settings.OnWarning != nil {
		t.settings.OnWarning(noter.GetWarning())
	}
	return result, wrap(ctx, err)
}

func callWithoutResult[A, R any](ctx context.Context, t *Terminal, op protocol.Op[A, R], args A, opts ...Option) error {
	_, err := Call(ctx, t, op, args, opts...)
	return err
}

// fitDeadline converts a context deadline that would cancel a wait to the wait's own timeout,
// because only a timeout produces a full failure message.
func (t *Terminal) fitDeadline(ctx context.Context, class protocol.TimeoutClass, args any) (_ context.Context, stop func() bool) {
	deadline, hasDeadline := ctx.Deadline()
	waits, hasTimeout := args.(interface{ GetTimeout() *int64 })
	if !hasDeadline || !hasTimeout {
		return ctx, func() bool { return true }
	}
	if left := toMilliseconds(time.Until(deadline)); left < *cmp.Or(waits.GetTimeout(), *t.timeouts.GetField(class), new(class.DefaultMillis())) {
		_ = apply(args, "", []Option{With("timeout", left)}) // args has a timeout field, so this cannot fail
	}
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	return running, context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			cancel()
		} else {
			time.AfterFunc(deadlineGracePeriod, cancel)
		}
	})
}

// deadlineGracePeriod is how long after a deadline a wait may take to return its failure.
const deadlineGracePeriod = 250 * time.Millisecond
