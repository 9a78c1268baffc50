package tools

import (
	"context"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/ptywright/flow"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.BrowserRun, func(ctx context.Context, in *invocation, a *protocol.BrowserRunArgs) error {
		return in.playFlows(ctx, a.Baselines, func(ctx context.Context, o flow.Options) (report.Outcome, error) {
			return flow.Run(ctx, o, a.Flow, a.Headed)
		})
	})
	bind(protocol.BrowserReplay, func(ctx context.Context, in *invocation, a *protocol.BrowserReplayArgs) error {
		return in.playFlows(ctx, a.Baselines, func(ctx context.Context, o flow.Options) (report.Outcome, error) {
			return flow.Replay(ctx, o, a.Path)
		})
	})
	bind(protocol.BrowserPromote, func(ctx context.Context, in *invocation, a *protocol.BrowserPromoteArgs) error {
		return in.playFlows(ctx, a.Baselines, func(ctx context.Context, o flow.Options) (report.Outcome, error) {
			outcome, kept, err := flow.Promote(ctx, o, a.Path)
			if kept != "" && err == nil {
				in.PrintNote("promoted to " + kept)
			}
			return outcome, err
		})
	})
	bind(protocol.BrowserRecord, func(ctx context.Context, in *invocation, a *protocol.BrowserRecordArgs) error {
		ctx, stop := cli.CancelOnSignal(ctx)
		defer stop()
		return in.writeFlow(a.Config, a.Out, func(o flow.Options) error {
			return flow.Record(ctx, o, a, func() { in.PrintNote("recording; to finish, close the window or press Ctrl+C here") })
		})
	})
	bind(protocol.BrowserInit, func(_ context.Context, in *invocation, a *protocol.BrowserInitArgs) error {
		return in.writeFlow("", a.File, func(o flow.Options) error { return flow.Init(o, a) })
	})
}

func (in *invocation) buildFlowOptions(b protocol.Baselines) (o flow.Options, err error) {
	o.Baselines = b
	if o.Caller, err = in.GetCaller(); err != nil {
		return o, err
	}
	if err := in.checkPtywrightConfig(b.Config, o.Dir); err != nil {
		return o, err
	}
	if o.Settings, err = config.LoadBrowser(config.Options{Path: b.Config, Dir: o.Dir, Getenv: in.Getenv}); err != nil {
		return o, protocol.Usagef("%v", err)
	}
	return o, nil
}

func (in *invocation) playFlows(ctx context.Context, b protocol.Baselines, play func(context.Context, flow.Options) (report.Outcome, error)) error {
	o, err := in.buildFlowOptions(b)
	if err != nil {
		return err
	}
	ctx, stop := cli.CancelOnSignal(ctx)
	defer stop()
	log := newTestLog(in)
	o.Progress = log.printProgress
	outcome, err := play(ctx, o)
	return in.finishTestRun(ctx, log, outcome, err)
}

func (in *invocation) writeFlow(configPath, path string, write func(flow.Options) error) error {
	o, err := in.buildFlowOptions(protocol.Baselines{Config: configPath})
	if err == nil {
		err = write(o)
	}
	if err != nil {
		return err
	}
	return in.Print(protocol.Path{Path: o.Abs(path)})
}
