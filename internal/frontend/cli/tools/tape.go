package tools

import (
	"context"
	"reflect"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/tape"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.TapeCheck, checkTape)
	bind(protocol.TapeRun, runTape)
}

func checkTape(_ context.Context, in *invocation, args *protocol.TapeArgs) error {
	plan, failure := in.prepareTape(*args)
	return in.printTapeResult("Checked", plan, failure)
}

func runTape(ctx context.Context, in *invocation, args *protocol.TapeRunArgs) error {
	plan, failure := in.prepareTape(args.TapeArgs)
	if failure == nil {
		ctx, stop := cli.CancelOnSignal(ctx)
		defer stop()
		failure = plan.Run(ctx, func(home paths.Home) client.Transport { return in.host.Engine(home, nil) }, args.RealTime)
	}
	return in.printTapeResult("Wrote", plan, failure)
}

func (in *invocation) prepareTape(args protocol.TapeArgs) (*tape.Plan, *tape.Error) {
	if !reflect.DeepEqual(in.Globals, protocol.Globals{JSON: in.JSON}) {
		return nil, tape.NewUsageError("%s uses a private session, so it takes no global flag but --json", in.Op.Command())
	}
	caller, err := in.GetCaller()
	if err != nil {
		return nil, tape.NewUsageError("%v", err)
	}
	return tape.Prepare(args, caller, in.Stdin)
}

func (in *invocation) printTapeResult(verb string, plan *tape.Plan, failure *tape.Error) error {
	if failure != nil {
		if in.JSON {
			_ = in.PrintJSON(map[string]any{"ok": false, "error": failure}, false) // the exit code reports the failure too
		} else {
			in.PrintNote(failure.Error())
		}
		return cli.ExitStatus(failure.ExitKind.ExitCode())
	}
	result := plan.Describe()
	if in.JSON {
		return in.Print(&result)
	}
	return in.PrintLine(result.FormatSummary(verb))
}
