package cli

import (
	"cmp"
	"context"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

func init() { local(protocol.FinishTrace, finishTrace) }

// finishTrace has no data. Without a session it succeeds, so that cleanup code can call it unconditionally.
func finishTrace(ctx context.Context, in *Invocation, args *protocol.FinishTraceArgs) error {
	saved, err := client.Call(ctx, in.Terminal, protocol.FinishTrace, protocol.FinishTraceArgs{Failed: new(args.Result == "failed")})
	if protocol.IgnoreNoSession(err) != nil {
		return err
	}
	if saved.Trace != "" && !in.JSON {
		in.PrintNote("trace: " + saved.Trace)
	}
	return in.Print(&protocol.None{})
}

func (in *Invocation) printArtifactPaths(a *protocol.Artifact) {
	if a == nil {
		return
	}
	if a.Status != "failed" {
		in.PrintNote("\nreport: " + cmp.Or(a.Report, a.ReportHTML, a.Directory))
	}
	for _, problem := range a.Errors {
		in.PrintNote("could not write a report: " + problem)
	}
}
