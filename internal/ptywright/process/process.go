// Package process runs helpers that need no terminal, such as a browser, a web
// server or Node, and ends each together with whatever it started.
package process

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

const (
	maxOutputBytes = 64 << 10
	killTimeout    = 2 * time.Second // for a process stuck in the kernel
)

// Command prepares a program, found as a shell with the caller's directory and PATH would.
func Command(caller protocol.Caller, name string, args ...string) (*exec.Cmd, error) {
	if info, err := os.Stat(caller.Dir); err != nil || !info.IsDir() {
		return nil, protocol.Usagef("cannot run '%s': %s is not a directory", name, caller.Dir)
	}
	path, err := pty.LookPath(name, caller.Dir, environ.List(caller.Env).Get)
	if err != nil {
		return nil, protocol.Usagef("cannot run '%s': %v; install it, or give its path", name, err)
	}
	return &exec.Cmd{Path: path, Args: append([]string{name}, args...), Dir: caller.Dir, Env: caller.Env}, nil
}

// Group is a process and those that it starts.
type Group struct {
	// Exited closes once the first process has, and all that shared its output.
	Exited chan struct{}
	cmd    *exec.Cmd

	mu     sync.Mutex
	output []byte
}

// Start runs a command, and retains the end of any output stream that is not redirected.
func Start(cmd *exec.Cmd) (*Group, error) {
	g := &Group{Exited: make(chan struct{}), cmd: cmd}
	if cmd.Stderr = g; cmd.Stdout == nil {
		cmd.Stdout = cmd.Stderr
	}
	setProcessGroup(cmd)
	if err := cmd.Start(); err != nil {
		return nil, protocol.Usagef("cannot run '%s': %v", cmd.Args[0], err)
	}
	go func() {
		_ = cmd.Wait() // Status reports the result
		close(g.Exited)
	}()
	return g, nil
}

// Write adds to the Output.
func (g *Group) Write(p []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.output = append(g.output, p...); len(g.output) > 2*maxOutputBytes {
		g.output = append(g.output[:0], g.output[len(g.output)-maxOutputBytes:]...)
	}
	return len(p), nil
}

// Output is the end of what the group has printed.
func (g *Group) Output() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return string(g.output)
}

// Status says how the first process ended, or is "" while it runs.
func (g *Group) Status() string {
	select {
	case <-g.Exited:
		return g.cmd.ProcessState.String()
	default:
		return ""
	}
}

// Terminate signals the group, and kills the remaining processes once the first has exited or the
// grace period has elapsed.
func (g *Group) Terminate(grace time.Duration) {
	for _, round := range [...]struct {
		kill bool
		wait time.Duration
	}{{false, grace}, {true, killTimeout}} {
		g.signal(round.kill)
		select {
		case <-g.Exited:
		case <-time.After(round.wait):
		}
	}
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}
