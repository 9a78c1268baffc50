package tools

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/resultdir"
	"tuitest.example/tui-test/protocol"
)

func init() { bind(protocol.ReportMerge, mergeReports) }

func mergeReports(_ context.Context, in *invocation, args *protocol.ReportMergeArgs) error {
	caller, err := in.GetCaller()
	if err != nil {
		return err
	}
	if err := protocol.Normalize(args); err != nil {
		return err
	}
	run, err := resultdir.Merge(caller, args, in.Getenv)
	if err != nil {
		return err
	}
	return in.PrintTextOrJSON(run.FormatSummary()+"\nreport: "+run.ReportHTML, map[string]any{"ok": true, "data": run})
}

// publishResults prints a run's summary, and under GitHub Actions its annotations and job summary.
func (in *invocation) publishResults(log *testLog, suite *report.Suite) {
	github := report.DetectGitHubActions(in.Getenv)
	if github == nil {
		log.printSummary(suite)
		return
	}
	directory, _ := filepath.Abs(in.ResolvePath(".")) // the run has used it
	token := rand.Text()
	fmt.Fprintf(log.out, "::stop-commands::%s\n", token) // the summary quotes programs' output, which must not run as workflow commands
	log.printSummary(suite)
	fmt.Fprintf(log.out, "::%s::\n", token)
	fmt.Fprint(in.Stderr, github.FormatAnnotations(suite, directory)) // GitHub reads both streams, and stdout may be JSON
	if err := github.WriteJobSummary(suite, token); err != nil {
		in.PrintNote("warning: the job summary was not written: " + err.Error())
	}
}
