package tools

import (
	"context"

	"tuitest.example/tui-test/protocol"
)

func init() { bind(protocol.Serve, serve) }

func serve(ctx context.Context, in *invocation, a *protocol.ServeArgs) error {
	if err := in.RequireDaemons(); err != nil {
		return err
	}
	if !a.Stdio && a.Socket == "" {
		return protocol.Usagef("serve needs a place to listen: --stdio, or --socket PATH")
	}
	return in.host.Serve(ctx, a)
}
