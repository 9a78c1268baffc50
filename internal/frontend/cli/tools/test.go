package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/cli/execution"
	"tuitest.example/tui-test/internal/frontend/debugger"
	"tuitest.example/tui-test/internal/frontend/monitor"
	"tuitest.example/tui-test/internal/frontend/runner"
	"tuitest.example/tui-test/internal/frontend/watch"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const interruptedStatus = 128 + 2

func init() { bind(protocol.Test, runTests) }

func runTests(ctx context.Context, in *invocation, a *protocol.TestArgs) error {
	ctx, stop := cli.CancelOnSignal(ctx)
	defer stop()
	options, err := in.buildTestOptions(a)
	if err != nil {
		return err
	}
	tests, err := runner.Select(ctx, options)
	switch {
	case err != nil:
		return err
	case options.List:
		return in.listTests(options, tests)
	case options.Watch:
		return in.watchTests(ctx, options, tests)
	case options.LastFailed && len(tests) == 0: // the previous reports are kept
		return in.PrintTextOrJSON("no test failed in the previous run", map[string]any{"ok": true, "data": protocol.TestRun{Tests: []protocol.TestResult{}}})
	}
	if options.Debug || len(options.Break) > 0 {
		return in.debugTests(ctx, options, tests)
	}
	return in.runSelectedTests(ctx, options, tests)
}

func (in *invocation) runSelectedTests(ctx context.Context, options runner.Options, tests []*runner.Test) error {
	log := newTestLog(in)
	options.Progress = log.printProgress
	result, err := runner.RunTests(ctx, options, tests)
	return in.finishTestRun(ctx, log, result, err)
}

func (in *invocation) debugTests(ctx context.Context, options runner.Options, tests []*runner.Test) error {
	console := monitor.FindConsole(in.Stdin, in.Stdout)
	if console == nil {
		return protocol.Usagef("test --debug needs a terminal as its input and output; without one, read the failure's trace with `tui-test trace overview`")
	}
	d := &debugger.Debugger{Console: console, Output: in.Stdout}
	options.Debugger, options.Workers = d.Pause, 1
	err := in.runSelectedTests(ctx, options, tests)
	return cmp.Or(d.Err, err)
}

func (in *invocation) watchTests(ctx context.Context, options runner.Options, tests []*runner.Test) error {
	printStatus := func(message string) { fmt.Fprintln(newTestLog(in).out, message) }
	err := watch.Run(ctx, options, tests, watch.Hooks{Print: printStatus, RunTests: func(ctx context.Context, tests []*runner.Test) {
		log, options := newTestLog(in), options
		options.Progress = func(test protocol.TestResult, doneCount, totalCount int) {
			if ctx.Err() == nil {
				log.printProgress(test, doneCount, totalCount)
			}
		}
		if result, err := runner.RunTests(ctx, options, tests); ctx.Err() == nil { // a superseded run prints nothing more
			_ = in.ReportError(in.finishTestRun(ctx, log, result, err))
		}
	}})
	return cmp.Or[error](err, cli.ExitStatus(interruptedStatus))
}

// listTests prints the tests' names, and fails if any cannot be parsed.
func (in *invocation) listTests(options runner.Options, tests []*runner.Test) error {
	names, parseErrors := []string{}, []string{}
	for _, test := range tests {
		if names = append(names, test.Name); test.ParseError != nil {
			parseErrors = append(parseErrors, options.FormatLocation(test.ParseError.Location)+": "+transcript.Printable(test.ParseError.Message))
		}
	}
	if len(parseErrors) > 0 {
		return protocol.Usagef("%s", strings.Join(parseErrors, "\n"))
	}
	return in.PrintTextOrJSON(strings.Join(names, "\n"), map[string]any{"ok": true, "data": map[string]any{"tests": names}})
}

// finishTestRun prints how a run went, and gives its exit code.
func (in *invocation) finishTestRun(ctx context.Context, log *testLog, result report.Outcome, err error) error {
	if result.Suite == nil {
		return err
	}
	var status cli.ExitStatus
	switch {
	case ctx.Err() != nil:
		status = interruptedStatus
	case result.Unusable:
		status = cli.ExitStatus(protocol.KindUsage.ExitCode())
	case result.Failed > 0:
		status = cli.ExitStatus(protocol.KindAssertion.ExitCode())
	}
	if in.publishResults(log, result.Suite); in.JSON && err == nil {
		err = in.PrintJSON(struct {
			OK   bool              `json:"ok"`
			Data *protocol.TestRun `json:"data"`
		}{status == 0, &result.TestRun}, false)
	}
	if err != nil || status == 0 {
		return err
	}
	return status
}

func (in *invocation) buildTestOptions(a *protocol.TestArgs) (runner.Options, error) {
	caller, err := in.GetCaller()
	if err != nil {
		return runner.Options{}, err
	}
	options := runner.Options{
		TestArgs: *a, Dir: caller.Dir, Env: caller.Env, Engine: in.host.Engine,
		Commands: testCommands{in.host, in.Execution},
		Warn:     func(message string) { in.PrintNote("warning: " + message) },
	}
	update, _ := strconv.ParseBool(in.Getenv("TUI_TEST_UPDATE")) // as the libraries read it
	options.Update = options.Update || update
	if asked := in.Terminal.Artifacts; asked != nil && asked.Dir != "" {
		asked.Dir = caller.Abs(asked.Dir) // each test has a directory of its own
	}
	return options, protocol.Normalize(&options.TestArgs)
}

// testCommands runs a test's lines, and drops what they print.
type testCommands struct {
	host      Host
	execution execution.Context
}

func (testCommands) Parse(words []string) (*protocol.Spec, any, error) {
	cmd, err := cli.Parse(words)
	if err == nil {
		err = cli.CheckForTest(cmd, words)
	}
	return cmd.Op, cmd.Args, err
}

func (c testCommands) Run(ctx context.Context, t *client.Terminal, line script.Line, lookup func(string) (string, bool)) error {
	cmd, words, err := cli.ParseLine(line, lookup)
	if err == nil {
		err = cli.CheckForTest(cmd, words)
	}
	if err != nil {
		return err
	}
	r := &cli.Runner{
		Transport: t.Transport, Session: t.Session, Dir: t.Dir, Env: t.Env, RunTool: c.host.RunTool, InheritedExecution: c.execution,
		Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard,
	}
	err = r.NewInvocation(cmd).Execute(ctx)
	if status, ok := errors.AsType[cli.ExitStatus](err); ok {
		return protocol.Errorf(protocol.KindAssertion, "%s ended with %v", cmd.Op.Command(), status)
	}
	return err
}
