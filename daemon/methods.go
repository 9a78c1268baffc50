package daemon

import (
	"context"
	"slices"

	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// isConnectionMethod reports whether an operation is about the connection itself.
func isConnectionMethod(op *protocol.Spec) bool {
	return op == protocol.GetCapabilities.Spec || op == protocol.Subscribe.Spec || op == protocol.Unsubscribe.Spec
}

func (c *connection) handles(op *protocol.Spec) bool {
	return isConnectionMethod(op) || !op.Local && c.service.handles(op)
}

func (c *connection) call(ctx context.Context, req *protocol.Request, malformed error, result any) error {
	switch {
	case !isConnectionMethod(req.Op):
		return c.service.call(ctx, req, malformed, result)
	case malformed != nil:
		return malformed
	case req.Op == protocol.Subscribe.Spec:
		return c.feed.Subscribe(*req.Args.(*protocol.SubscribeArgs))
	case req.Op == protocol.Unsubscribe.Spec:
		c.feed.Unsubscribe()
	default:
		*result.(*protocol.Capabilities) = c.capabilities()
	}
	return nil
}

func (c *connection) capabilities() protocol.Capabilities {
	methods := []string{protocol.MethodCancel, protocol.MethodPing}
	for _, op := range protocol.Specs() {
		if c.handles(op) {
			methods = append(methods, op.Name)
		}
	}
	slices.Sort(methods)
	return protocol.Capabilities{
		Name: "tui-test", Version: protocol.Version, Revision: protocol.Revision,
		Framing: []string{"ndjson", string(ipc.LSP)}, Methods: methods, Notifications: protocol.Events(),
	}
}

// handles implements service.
func (d *daemon) handles(op *protocol.Spec) bool { return engine.Handles(op) }

// engine implements service.
func (d *daemon) engine() *engine.Manager { return d.sessions }
