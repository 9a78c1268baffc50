package cli

import (
	"context"

	"tuitest.example/tui-test/protocol"
)

func init() {
	local(protocol.Demo, forwardToTest[protocol.DemoArgs])
	local(protocol.Pause, forwardToTest[protocol.PauseArgs])
}

// forwardToTest sends a command that only the test runner's transport handles.
func forwardToTest[A any](ctx context.Context, in *Invocation, _ *A) error {
	if in.daemons != nil {
		return protocol.Usagef("%s is a line of a test, and affects only the video of `tui-test test --record`", in.Op.Command())
	}
	return in.Forward(ctx)
}
