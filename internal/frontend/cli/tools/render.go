package tools

import (
	"cmp"
	"context"

	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/convert"
	"tuitest.example/tui-test/protocol"
)

func init() { bind(protocol.Render, renderCast) }

func renderCast(ctx context.Context, in *invocation, args *protocol.RenderArgs) error {
	profile, profileErr := in.LoadProfile(args.Config, args.Profile)
	caller, err := in.GetCaller()
	if err = cmp.Or(profileErr, err); err != nil {
		return err
	}
	conversion, err := convert.Open(*args, caller, in.Stdin)
	if err != nil {
		return err
	}
	defer conversion.Close()
	ctx, stop := cli.CancelOnSignal(ctx) // so that no partial file is left
	defer stop()
	stopProgress := in.ShowProgress(conversion.GetProgress)
	result, err := conversion.Run(ctx, profile)
	if stopProgress(); err != nil {
		return err
	}
	return in.Print(&result)
}
