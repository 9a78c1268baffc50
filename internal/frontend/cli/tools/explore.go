package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/explore"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

func init() { bind(protocol.Explore, runExplore) }

// Explore runs the explore command in this process, and prints nothing.
func Explore(ctx context.Context, host Host, args protocol.ExploreArgs) (protocol.Exploration, error) {
	result, _, err := (&invocation{new(cli.Runner).NewInvocation(cli.Command{}), host}).explore(ctx, &args, nil)
	return result, cmp.Or(err, ctx.Err())
}

func (in *invocation) explore(ctx context.Context, args *protocol.ExploreArgs, progress func(explore.Progress)) (protocol.Exploration, *report.Suite, error) {
	options, err := in.buildTestOptions(&protocol.TestArgs{})
	if err = cmp.Or(err, protocol.Normalize(args)); err != nil {
		return protocol.Exploration{}, nil, err
	}
	options.Update = false // exploring never changes the snapshots of --from
	return explore.Run(ctx, explore.Options{ExploreArgs: *args, Runner: options, Progress: progress})
}

func runExplore(ctx context.Context, in *invocation, args *protocol.ExploreArgs) error {
	ctx, stop := cli.CancelOnSignal(ctx)
	defer stop()
	log := newTestLog(in)
	showStatus := func(text string) {
		if log.width > 0 {
			fmt.Fprint(log.out, "\r"+ansi.EraseLineRight+ansi.Truncate(text, log.width-1, "…"))
		}
	}
	result, suite, err := in.explore(ctx, args, func(p explore.Progress) { showStatus(formatExploreProgress(p)) })
	if showStatus(""); err != nil {
		return err
	}
	log.summarizeExploration(&result, suite)
	var status cli.ExitStatus
	if ctx.Err() != nil {
		status = interruptedStatus
	} else if len(result.Findings) > 0 {
		status = cli.ExitStatus(protocol.KindAssertion.ExitCode())
	}
	if in.JSON {
		err = in.PrintJSON(struct {
			OK   bool                  `json:"ok"`
			Data *protocol.Exploration `json:"data"`
		}{status == 0, &result}, false)
	}
	if err != nil || status == 0 {
		return err
	}
	return status
}

func formatExploreProgress(p explore.Progress) string {
	phase := "exploring"
	if p.IsShrinking {
		phase = "shrinking"
	}
	return fmt.Sprintf("%s  %ds  steps: %d  screens: %d  suspects: %d  seed: %d", phase, int(p.Elapsed.Seconds()), p.StepCount, p.ScreenCount, p.DefectCount, p.Seed)
}

func (l *testLog) summarizeExploration(result *protocol.Exploration, suite *report.Suite) {
	status := protocol.Passed
	for _, finding := range result.Findings {
		status = protocol.Failed
		fmt.Fprintf(l.out, "%s\n%s\n\n", l.colorize(status, "FOUND "+transcript.Printable(finding.File)), indentLines(transcript.Printable(strings.TrimSpace(finding.Test)), "  "))
	}
	for _, summary := range result.Unconfirmed {
		fmt.Fprintf(l.out, "%s %s\n", l.colorize(protocol.Flaky, "seen, but not reproduced:"), transcript.Printable(summary))
	}
	for _, test := range suite.Tests {
		if test.Status == protocol.Passed {
			fmt.Fprintf(l.out, "%s %s\n", l.colorize(protocol.Flaky, "fails only intermittently:"), transcript.Printable(test.Name))
		}
	}
	fmt.Fprintf(l.out, "%s  steps: %d in %s  screens: %d  runs: %d  seed: %d\nreport: %s\n", l.colorize(status, fmt.Sprint("findings: ", len(result.Findings))),
		result.StepCount, report.FormatDuration(result.DurationMS), result.ScreenCount, result.RunCount, result.Seed, result.ReportHTML)
}

// exploreForAgent explores as the command does, and returns what it would print.
func (in *invocation) exploreForAgent(ctx context.Context, args *protocol.ExploreArgs, progress func(string)) (string, *protocol.Exploration, error) {
	result, suite, err := in.explore(ctx, args, func(p explore.Progress) { progress(formatExploreProgress(p)) })
	var summary strings.Builder
	if err == nil {
		(&testLog{out: &summary}).summarizeExploration(&result, suite)
	}
	return summary.String(), &result, err
}
