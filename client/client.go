// Package client calls tui-test's operations, over whichever Transport leads to
// the engine: a daemon's socket, a server's pipes, or a session.Manager in this
// process. It holds no terminal logic.
package client

import (
	"cmp"
	"context"
	"os"

	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// Transport carries requests to an engine. It is safe for concurrent use.
type Transport interface {
	// Call stores the result through a pointer to the operation's result type.
	// A Conn also takes a *jsontext.Value. Any error is a *protocol.Error.
	Call(ctx context.Context, req *protocol.Request, result any) error
	Close() error
}

// Terminal is a session's name, and its transport.
type Terminal struct {
	Transport Transport
	Session   string
	// Dir and Env stand in for this process's directory and environment.
	Dir string
	Env []string
	// Artifacts, if set, is what a call that fails leaves on disk.
	Artifacts *protocol.Artifacts
	// OperationName, if set, replaces the name of each call in failures and traces.
	OperationName string
	// Library requests hints that name no flag of the command line.
	Library bool
	// MCP asks for hints that name the arguments of the MCP tools.
	MCP bool
	// Location is the FILE:LINE that traces show for a call.
	Location string
}

// Call performs an operation on a terminal.
func Call[A, R any](ctx context.Context, t *Terminal, op protocol.Op[A, R], args A) (R, error) {
	var result R
	err := t.Do(ctx, op.Spec, &args, &result)
	return result, err
}

// Do is Call for an operation that is known only at run time. Its arguments and
// result are pointers to the operation's types.
func (t *Terminal) Do(ctx context.Context, op *protocol.Spec, args, result any) error {
	caller := protocol.Caller{Dir: t.Dir, Version: protocol.Version, Revision: protocol.Revision, Artifacts: t.Artifacts, Library: t.Library, MCP: t.MCP, OperationName: t.OperationName}
	if caller.Dir == "" {
		dir, _ := os.Getwd()
		caller.Dir = cmp.Or(dir, os.Getenv("PWD")) // a deleted one must not pass for the daemon's own
	}
	if op.Spawns {
		caller.Umask = new(pty.GetUmask())
		if caller.Env = t.Env; caller.Env == nil {
			caller.Env = os.Environ()
		}
	}
	caller.Location = t.Location
	return t.Transport.Call(ctx, &protocol.Request{Op: op, Session: t.Session, Caller: caller, Args: args}, result)
}
