package hostrun

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

const (
	directoryVariable = "TUI_TEST_RESULTS"
	runIDVariable     = "TUI_TEST_RUN_ID"
	maxTraceStemBytes = 100
)

// run is one call's access to a run.
type run struct {
	*store
	runner string
	root   protocol.Caller
	github *report.GitHubActions
}

// withRun calls use with the results directory locked. An error is only a
// warning, because a missing report must not change a test's result.
func withRun(caller protocol.Caller, args protocol.ReportRun, use func(*run, *protocol.ReportOutput) error) (output protocol.ReportOutput) {
	directory := cmp.Or(os.Getenv(directoryVariable), args.Directory)
	if directory == "" || directory == "off" {
		return output
	}
	hostName, _ := os.Hostname() // run IDs are often process IDs, which repeat from container to container
	r := &run{runner: args.Runner, root: protocol.Caller{Dir: caller.Abs(args.Root)}, github: report.DetectGitHubActions(os.Getenv)}
	var err error
	if r.store, err = openStore(r.root.Abs(directory), cmp.Or(os.Getenv(runIDVariable), hostName+" "+args.RunID)); err == nil {
		err = errors.Join(use(r, &output), r.close())
	}
	if err != nil {
		output.AddWarning(fmt.Sprintf("the report was not written: %v; set %s to another directory, or to off", err, directoryVariable))
	}
	return output
}

// AddTest adds a finished test to its run.
func AddTest(caller protocol.Caller, args *protocol.ReportTestArgs, sessions []Session) protocol.ReportOutput {
	slices.SortStableFunc(sessions, func(a, b Session) int { return a.Started.Compare(b.Started) })
	builder := &testBuilder{args, protocol.Caller{Dir: caller.Abs(args.Root)}, sessions, map[string][]string{}}
	result, detail := builder.build()
	return withRun(caller, args.ReportRun, func(r *run, output *protocol.ReportOutput) (err error) {
		record := &record{Result: result, Detail: detail, Key: args.File + "\n" + result.Name, Retry: args.Retry, PID: os.Getpid(), EndMS: time.Now().UnixMilli()}
		if result.Status == protocol.Failed {
			if err := errors.Join(r.saveTraces(record, sessions), r.copyPendingSnapshots(record)); err != nil {
				return err
			}
			for _, path := range record.Result.Traces {
				output.Text += "Trace:  " + r.root.Abs(path) + "\n"
			}
			output.Text += "Report: " + report.GetPagePath(r.directory)
		}
		if err := r.appendRecord(record); err != nil || args.Deferred {
			return err
		}
		if r.github != nil {
			output.Annotations = r.github.FormatAnnotations(&report.Suite{Tests: []protocol.TestResult{result}, Details: []report.Detail{record.Detail}}, r.root.Dir)
		}
		_, err = r.writeReports()
		return err
	})
}

// WriteReports writes the reports of a run whose tests were deferred.
func WriteReports(caller protocol.Caller, args protocol.ReportRun) protocol.ReportOutput {
	return withRun(caller, args, func(r *run, output *protocol.ReportOutput) error {
		suite, err := r.writeReports()
		if err != nil {
			return err
		}
		if output.Text = "Report: " + report.GetPagePath(r.directory); r.github != nil {
			output.Annotations = r.github.FormatAnnotations(suite, r.root.Dir)
		}
		return nil
	})
}

func (r *run) saveTraces(record *record, sessions []Session) error {
	stem := strings.Join(strings.FieldsFunc(record.Result.Name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }), "-")
	stem = strings.ToValidUTF8(stem[max(len(stem)-maxTraceStemBytes, 0):], "")
	number := 1
	for _, session := range sessions {
		getName := func() string { return filepath.Join("traces", fmt.Sprintf("%s-%d%s", stem, number, trace.Extension)) }
		for r.exists(getName()) {
			number++
		}
		path, err := r.writeFile(getName(), session.Save)
		if err != nil {
			return err
		}
		record.Result.Traces = append(record.Result.Traces, r.root.RelativePath(path))
	}
	return nil
}

// copyPendingSnapshots copies, for `snapshot review --from`, the changes that were written while the test ran.
func (r *run) copyPendingSnapshots(record *record) error {
	if record.Result.Details.Reason != protocol.ReasonSnapshotMismatch {
		return nil
	}
	const clockTolerance = 2 * time.Second // of file systems' timestamps
	start := time.UnixMilli(record.EndMS - int64(record.Result.DurationMS)).Add(-clockTolerance)
	changes, _ := snapshot.FindPending(r.root.Dir, "") // the originals remain in any case
	for _, change := range changes {
		content, readErr := files.ReadText(change.PendingPath)
		if info, err := os.Stat(change.PendingPath); err != nil || readErr != nil || info.ModTime().Before(start) {
			continue
		}
		relativePath := r.root.RelativePath(change.Path)
		name := filepath.Join(snapshot.ResultsSubdirectory, relativePath+snapshot.PendingSuffix)
		if _, err := r.writeFile(name, func(path string) error { return files.WriteText(path, content) }); err != nil {
			return err
		}
		record.PendingSnapshots = append(record.PendingSnapshots, relativePath)
	}
	return nil
}

func (r *run) writeReports() (*report.Suite, error) {
	records, err := r.readRecords()
	if err != nil {
		return nil, err
	}
	suite := &report.Suite{Title: cmp.Or(r.runner, "Tests"), Tests: []protocol.TestResult{}}
	if len(records) > 0 {
		first := slices.MinFunc(records, func(a, b *record) int { return cmp.Compare(a.getStartMS(), b.getStartMS()) })
		suite.DurationMS = float64(records[len(records)-1].EndMS - first.getStartMS())
	}
	slices.SortStableFunc(records, func(a, b *record) int { return strings.Compare(a.Key, b.Key) }) // parallel tests end in any order
	for _, record := range records {
		suite.Add(record.Result, record.Detail)
		suite.Pending = append(suite.Pending, record.PendingSnapshots...)
	}
	suite.Pending = slices.Compact(slices.Sorted(slices.Values(suite.Pending)))
	if err = suite.Replace(r.root, r.directory); err == nil && r.github != nil {
		err = r.github.WriteJobSummary(suite, r.runID)
	}
	return suite, err
}
