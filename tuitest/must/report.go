package must

import (
	"context"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/internal/inprocess"
)

var (
	resultsDirectory = flag.String("tuitest.traces", "", "the directory for the report and the traces, from the package's directory")
	// testReports maps each running test to its *testReport.
	testReports sync.Map
)

// testReport adds one test to its run's report when the test ends.
type testReport struct {
	tb        testing.TB
	args      protocol.ReportTestArgs
	startTime time.Time
	readLog   func() string
}

// getTestReport must be called before a terminal registers its clean-up, so that the terminal closes first.
func getTestReport(tb testing.TB) *testReport {
	r := &testReport{tb: tb, startTime: time.Now()}
	r.args.TestID = fmt.Sprintf("%p", r)
	if existing, loaded := testReports.LoadOrStore(tb, r); loaded {
		return existing.(*testReport)
	}
	location := inprocess.GetCallerLocation()
	r.args.File, r.readLog = location[:max(strings.LastIndexByte(location, ':'), 0)], captureLog(tb)
	tb.Cleanup(r.finish)
	return r
}

func callServer[A, R any](r *testReport, session string, op protocol.Op[A, R], args A) (result R) {
	server, err := inprocess.GetServer()
	if err == nil {
		result, err = client.Call(context.Background(), &client.Terminal{Transport: server, Session: session, Dir: packageDir}, op, args)
	}
	if err != nil {
		fmt.Fprintln(r.tb.Output(), err)
	} else if reporter, ok := any(result).(protocol.WarningReporter); ok && reporter.GetWarning() != "" {
		fmt.Fprintln(r.tb.Output(), reporter.GetWarning())
	}
	return result
}

// addSession reports whether the session is one of this process.
func (r *testReport) addSession(name string) bool {
	if !slices.Contains(tuitest.Sessions(), name) {
		return false
	}
	callServer(r, name, protocol.ReportAddSession, r.args.TestReference)
	return true
}

// hold blocks, if TUI_TEST_HOLD is set, until the user closes one of the test's sessions.
func (r *testReport) hold() {
	if output := callServer(r, protocol.DefaultSession, protocol.HoldTest, r.args.TestReference); output.Text != "" {
		fmt.Printf("%s: %s\n", r.tb.Name(), output.Text) // the test's log would be printed too late
		callServer(r, protocol.DefaultSession, protocol.WaitForRelease, r.args.TestReference)
	}
}

func (r *testReport) finish() {
	testReports.Delete(r.tb)
	args, root := r.args, inprocess.GetModuleDirectory()
	packagePath := protocol.Caller{Dir: root}.RelativePath(packageDir)
	args.Name, args.DurationMS = strings.TrimPrefix(packagePath+"/"+r.tb.Name(), "./"), time.Since(r.startTime).Milliseconds()
	args.Rerun = []string{"go", "test", "-run", "^" + strings.ReplaceAll(regexp.QuoteMeta(r.tb.Name()), "/", "$/^") + "$", strings.TrimSuffix("./"+packagePath, "/.")}
	// Each package has its own process, and all have the go command as their parent.
	args.ReportRun = protocol.ReportRun{Runner: "go test", RunID: strconv.Itoa(os.Getppid()), Root: root, Directory: ".tui-test/go"}
	if *resultsDirectory != "" {
		args.Directory = protocol.Caller{Dir: packageDir}.Abs(*resultsDirectory)
	}
	switch log := r.readLog(); {
	case isPanicking():
		args.Status, args.Message, args.Location = string(protocol.Failed), "the test panicked", inprocess.GetCallerLocation()
	case r.tb.Failed():
		args.Status = string(protocol.Failed)
		args.Message, args.Location = findFailureInLog(log)
	case r.tb.Skipped():
		args.Status = string(protocol.Skipped)
	}
	output := callServer(r, protocol.DefaultSession, protocol.ReportAddTest, args)
	if fmt.Print(output.Annotations); output.Text != "" {
		fmt.Fprintln(r.tb.Output(), output.Text)
	}
}
