package cli

import (
	"context"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const showFlag = "--show"

func init() { local(protocol.GetText, text) }

func text(ctx context.Context, in *Invocation, a *protocol.TextArgs) error {
	if a.Since == "" {
		return in.Forward(ctx)
	}
	look := protocol.LookArgs{Since: a.Since, MaskOptions: protocol.MaskOptions{RegionOptions: a.RegionOptions}}
	if a.Styles {
		look.Format = protocol.FormatStyles
	}
	return in.printScreen(ctx, look)
}

// forwardAndShow sends the command, and prints what came of it in place of its result.
func (in *Invocation) forwardAndShow(ctx context.Context) error {
	look := protocol.LookArgs{Since: protocol.SinceLast, Settle: true}
	switch group := in.Op.Group; {
	case in.Op == protocol.Exec.Spec:
		look.Filter = in.Args.(*protocol.ExecArgs).Filter
	case in.Op == protocol.Run.Spec && in.Args.(*protocol.RunArgs).Attach:
		return protocol.Usagef("%s cannot be used with --attach", showFlag)
	case group == protocol.GroupWait || group == protocol.GroupExpect:
		look.Timeout = new(int64(protocol.LookAfterWaitTimeoutMS))
	case group != protocol.GroupInput && !in.Op.Spawns || in.Op.Local:
		return protocol.Usagef("%s is for input, waits, open and run, and not for %s", showFlag, in.Op.Command())
	}
	result := in.newResult()
	if err := in.Terminal.Do(ctx, in.Op, in.Args, result); err != nil {
		return err
	}
	if noter, ok := result.(protocol.WarningReporter); ok {
		in.PrintNote(noter.GetWarning())
	}
	return in.printScreen(ctx, look)
}

func (in *Invocation) printScreen(ctx context.Context, a protocol.LookArgs) error {
	changes, err := client.Call(ctx, in.Terminal, protocol.Look, a)
	if err != nil {
		return err
	}
	return in.Print(changes)
}
