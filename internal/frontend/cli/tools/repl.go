package tools

import (
	"context"

	"tuitest.example/tui-test/internal/frontend/repl"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.Repl, func(ctx context.Context, in *invocation, a *protocol.ReplArgs) error {
		if err := in.RequireDaemons(); err != nil {
			return err
		}
		return repl.Run(ctx, a)
	})
}
