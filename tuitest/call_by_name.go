package tuitest

import (
	"context"
	"reflect"

	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest/internal/inprocess"
)

// Call performs an operation by its name on the wire, such as "mouse.scroll", with
// arguments from [With] and the other options. For its result, use the function [Call].
func (t *Terminal) Call(ctx context.Context, operation string, opts ...Option) error {
	op := protocol.Lookup(operation)
	if op == nil {
		return wrap(ctx, protocol.Usagef("there is no operation '%s'", operation))
	}
	args := reflect.New(op.Args).Interface()
	if err := apply(args, op.Command(), opts); err != nil {
		return wrap(ctx, err)
	}
	terminal := t.client
	terminal.Location = inprocess.GetCallerLocation()
	return wrap(ctx, terminal.Do(ctx, op, args, reflect.New(op.Result).Interface()))
}
