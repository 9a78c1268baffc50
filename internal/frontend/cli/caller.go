package cli

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/protocol"
)

// GetCaller returns the command's absolute directory, and its environment.
func (in *Invocation) GetCaller() (caller protocol.Caller, err error) {
	if caller.Env = in.Env; caller.Env == nil {
		caller.Env = os.Environ()
	}
	caller.Dir, err = filepath.Abs(in.Dir)
	return caller, err
}

// CancelOnSignal lets a command that receives a signal clean up first. A command whose stdout is
// closed, as with `| head`, keeps running.
func CancelOnSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // not Ignore, which children would inherit
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// Getenv returns a variable of the command's environment.
func (r *Runner) Getenv(key string) string {
	value, _ := r.lookupEnv(key)
	return value
}

func (r *Runner) lookupEnv(key string) (string, bool) {
	if r.Env == nil {
		return os.LookupEnv(key)
	}
	return environ.List(r.Env).Lookup(key)
}

// ResolvePath resolves a path that a command line gave.
func (r *Runner) ResolvePath(ResolvePath string) string {
	return protocol.Caller{Dir: r.Dir}.Abs(ResolvePath)
}
