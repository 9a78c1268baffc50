// Package tools has the commands that do their work in the calling process, such
// as test, mcp and render. They link most of the program, so they are apart from
// package cli, which is all that the client executable needs.
package tools

import (
	"context"

	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/runner"
	"tuitest.example/tui-test/protocol"
)

// Host is what commands need of the engine, which a front end never imports.
type Host struct {
	Serve  func(context.Context, *protocol.ServeArgs) error
	Engine runner.Engine // runs the sessions of tests
}

// invocation is a command line that is a tool, being executed.
type invocation struct {
	*cli.Invocation
	host Host
}

var handlers = map[*protocol.Spec]func(context.Context, *invocation) error{}

func bind[A, R any](op protocol.Op[A, R], handler func(context.Context, *invocation, *A) error) {
	handlers[op.Spec] = func(ctx context.Context, in *invocation) error { return handler(ctx, in, in.Args.(*A)) }
}

// RunTool is a cli.ToolRunner.
func (h Host) RunTool(ctx context.Context, command *cli.Invocation) error {
	in := &invocation{command, h}
	if in.Version {
		return in.printVersion()
	}
	return handlers[in.Op](ctx, in)
}
