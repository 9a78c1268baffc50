// Package explore drives a program with generated input, and writes a short test
// for each defect that it finds, as `tui-test explore` does. It is separate from
// package tuitest because it links the test runner and the command parser.
package explore

import (
	"context"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/frontend/cli/tools"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// Options has a field for each flag of the command. Zero values select the defaults.
type Options = protocol.ExploreArgs

// Result lists the findings, each with its test.
type Result = protocol.Exploration

// Run explores in this process. A finding is not an error.
func Run(ctx context.Context, options Options) (Result, error) {
	return tools.Explore(ctx, tools.Host{Engine: func(home paths.Home, onTrace func(*trace.Trace)) client.Transport {
		return engine.NewManager(engine.Options{Home: home, Traced: onTrace, Sequential: true})
	}}, options)
}
