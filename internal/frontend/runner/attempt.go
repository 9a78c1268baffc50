package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/frontend/demo"
	"tuitest.example/tui-test/internal/ptywright/jsonscript"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// Attempt is one execution of one test, with its own engine and workspace.
type Attempt struct {
	// Terminal is the default session. Relative paths start at the test's file.
	Terminal *client.Terminal

	run       *run
	test      *Test
	engine    client.Transport
	recorder  *demo.Recorder // wraps the engine
	workspace *isolation.Workspace
	script    *jsonscript.Run // if the test is a script

	workDirectory string
	env           environ.List // for programs, and for the variables in lines
	sessionEnv    environ.List // from the suite and the matrix, applied as --env is
	suite         config.Suite
	secrets       []string

	stepStarts []stepStart
	err        error
	// errorStart is the index in stepStarts of the step that caused err, or -1.
	errorStart int

	mu             sync.Mutex
	traces         []*trace.Trace
	warnings       []string
	lastSession    string
	failedCommands []*failedCommandError // that no `expect exit-code` has acknowledged yet
}

// stepStart records that a step began.
type stepStart struct {
	*Step
	time time.Time
}

// runAttempt runs a test, then ends all its processes.
func (r *run) runAttempt(ctx context.Context, t *Test) *Attempt {
	a := &Attempt{run: r, test: t, errorStart: -1, lastSession: protocol.DefaultSession}
	if a.workspace, a.err = isolation.Create(filepath.Dir(r.workspace.Root)); a.err != nil {
		return a
	}
	defer a.workspace.Remove()
	nestedHome := paths.At(filepath.Join(a.workspace.Root, "state"))
	if a.err = a.prepareEnvironment(nestedHome); a.err != nil {
		return a
	}
	// The shells' scripts are shared by the run, and are not in the user's home, which may be read-only.
	a.engine = r.Engine(paths.Home{Dir: r.workspace.HomeDirectory, Recordings: filepath.Join(a.workspace.Root, "casts")}, a.addTrace)
	a.attachRecorder()
	a.setError(a.runSteps(ctx))
	a.setError(a.Close())
	// A program under test may have started daemons. One that does not stop
	// exits when its socket is removed.
	daemons := client.DaemonsAt(nestedHome)
	_, _ = daemons.Stop(context.WithoutCancel(ctx), daemons.Running()...)
	_ = daemons.Close()
	slices.SortFunc(a.traces, func(x, y *trace.Trace) int { return x.Started.Compare(y.Started) })
	a.finishScript()
	return a
}

func (a *Attempt) runSteps(ctx context.Context) error {
	if a.run.Debugger != nil {
		return a.debugSteps(ctx)
	}
	if a.run.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = withRunningTimeout(ctx, protocol.Millis(a.run.Timeout), fmt.Errorf("the test exceeded its --timeout of %d ms", a.run.Timeout))
		defer cancel()
	}
	for i := range a.test.Steps {
		if err := a.runStep(ctx, &a.test.Steps[i]); err != nil {
			return err
		}
	}
	return a.checkEndOfTest(ctx)
}

func (a *Attempt) runStep(ctx context.Context, step *Step) error {
	if count := len(a.stepStarts); step.startsWork && count > 0 && time.Since(a.stepStarts[count-1].time) > minSleepDuration {
		a.run.scheduler.waitForCapacity()
	}
	a.stepStarts = append(a.stepStarts, stepStart{step, time.Now()})
	if ctx.Err() != nil {
		return protocol.Errorf(protocol.KindAssertion, "%v", context.Cause(ctx))
	}
	return step.execute(ctx, a)
}

// checkEndOfTest runs after the last step has passed, while the sessions are open.
func (a *Attempt) checkEndOfTest(ctx context.Context) error {
	if len(a.failedCommands) > 0 {
		return a.failedCommands[0]
	}
	list, err := client.Call(ctx, a.Terminal, protocol.Sessions, protocol.None{})
	for _, name := range list.Sessions {
		if terminal := *a.Terminal; err == nil && !isSetupSession(name) {
			terminal.Session = name
			_, err = client.Call(ctx, &terminal, protocol.Verify, protocol.None{})
		}
	}
	return err
}

// setError keeps the first error, and attributes it to a step.
func (a *Attempt) setError(err error) {
	if err != nil && a.err == nil {
		a.err, a.errorStart = err, a.findErrorStart(err)
	}
}

func (a *Attempt) findErrorStart(err error) int {
	if failedCommand, ok := errors.AsType[*failedCommandError](err); ok {
		return failedCommand.startIndex
	}
	return len(a.stepStarts) - 1
}

func (a *Attempt) addTrace(t *trace.Trace) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.traces = append(a.traces, t)
}

// withRunningTimeout is context.WithTimeoutCause, except that it does not count
// the time during which this process is suspended.
func withRunningTimeout(parent context.Context, timeout time.Duration, cause error) (context.Context, context.CancelFunc) {
	const tickInterval = 100 * time.Millisecond
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		for ; timeout > 0; timeout -= tickInterval {
			select {
			case <-time.After(min(timeout, tickInterval)):
			case <-ctx.Done():
				return
			}
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}
