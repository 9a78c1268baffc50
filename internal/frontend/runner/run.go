package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/resultdir"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/internal/sys/load"
	"tuitest.example/tui-test/protocol"
)

// Options holds a run's arguments and dependencies.
type Options struct {
	protocol.TestArgs        // normalized
	Dir               string // absolute
	Env               []string
	Engine            Engine
	Commands          Commands
	// Warn, if set, reports a file that the search for tests skipped.
	Warn func(message string)
	// Debugger, if set, is called at each failure and breakpoint.
	Debugger func(context.Context, *Pause) Action
	// Progress is called as each test ends, by one goroutine at a time.
	Progress func(test protocol.TestResult, doneCount, totalCount int)
}

type run struct {
	Options
	results    *resultdir.Directory
	workspace  *isolation.Workspace // for files that the tests share
	spool      *report.Spool
	scheduler  *scheduler
	programEnv environ.List
	jobs       []*job

	snapshotUpdates sync.Map // from paths to *snapshotUpdate
	failedSnapshots sync.Map // a set of paths

	mu                     sync.Mutex
	doneCount, failedCount int
	snapshotDiffs          map[string]string // by relative path
	stopReason             string            // why no more tests start
}

// job is one repeat of one test.
type job struct {
	*Test
	number  int
	result  protocol.TestResult
	detail  report.Detail
	invalid bool // it could not be run as written
}

// Run selects tests and runs them.
func Run(ctx context.Context, o Options) (report.Outcome, error) {
	tests, err := Select(ctx, o)
	if err != nil {
		return report.Outcome{}, err
	}
	return RunTests(ctx, o, tests)
}

// RunTests runs tests and writes their reports. If ctx ends first, unfinished
// tests are reported as skipped.
func RunTests(ctx context.Context, o Options, tests []*Test) (outcome report.Outcome, err error) {
	start, r := time.Now(), &run{Options: o, snapshotDiffs: map[string]string{}}
	if err := cmp.Or(r.checkBreakpoints(tests), r.checkVideoFlags()); err != nil {
		return outcome, err
	}
	if err := r.openDirectories(); err != nil {
		return outcome, err
	}
	defer r.closeDirectories()
	if r.spool, err = report.NewSpool(r.workspace.TempDirectory); err != nil {
		return outcome, err
	}
	defer r.spool.Close()
	r.runJobs(ctx, r.createJobs(tests))

	outcome.Suite = &report.Suite{Title: "Tests", SnapshotDiffs: r.snapshotDiffs, TestRun: protocol.TestRun{
		DurationMS: trace.Millis(time.Since(start)), Obsolete: r.findObsoleteSnapshots(ctx, tests), Tests: []protocol.TestResult{},
		Written: append([]string{}, slices.Sorted(maps.Keys(r.snapshotDiffs))...), Pending: r.copyPendingSnapshots(),
	}}
	for _, j := range r.jobs {
		outcome.Add(j.result, j.detail)
		outcome.Unusable = outcome.Unusable || j.invalid
	}
	return outcome, r.writeReports(outcome.Suite, outcome.Failed == 0 && ctx.Err() == nil)
}

// openDirectories locks the results directory, and prepares the workspace and the environment that tests share.
func (r *run) openDirectories() (err error) {
	if r.results, err = resultdir.Open(r.resolvePath(r.Output)); err != nil {
		return protocol.Usagef("cannot write reports: %v; choose another --output", err)
	}
	if r.workspace, err = isolation.Create(r.resolvePath(os.TempDir())); err != nil {
		return errors.Join(err, r.results.Close())
	}
	r.programEnv = environ.List(r.Env).With("PATH="+r.prependSelfToPath(), "TUI_TEST_SESSION=")
	if path := r.programEnv.Get(config.Variable); path != "" { // programs start in other directories
		r.programEnv = r.programEnv.With(config.Variable + "=" + r.resolvePath(path))
	}
	return nil
}

func (r *run) closeDirectories() {
	r.workspace.Remove()
	_ = r.results.Close() // the lock ends with the process anyway
}

// prependSelfToPath returns a PATH on which `tui-test` is this executable.
func (r *run) prependSelfToPath() string {
	path := environ.List(r.Env).Get("PATH")
	self, err := os.Executable()
	if err != nil {
		return path
	}
	binDirectory := filepath.Join(r.workspace.Root, "bin")
	if errors.Join(os.Mkdir(binDirectory, 0o700), os.Symlink(self, filepath.Join(binDirectory, "tui-test"+filepath.Ext(self)))) != nil {
		binDirectory = filepath.Dir(self) // Windows restricts symlinks to some users
	}
	return binDirectory + string(os.PathListSeparator) + path
}

// createJobs returns the jobs in groups that must each run sequentially: the
// repeats and variants of a test share its files, unless it is isolated.
func (r *run) createJobs(tests []*Test) (groups [][]*job) {
	for _, t := range tests {
		for repeatIndex := range r.Repeat {
			if len(r.jobs) == 0 || t.isolated || r.jobs[len(r.jobs)-1].File != t.File {
				groups = append(groups, nil)
			}
			j := &job{Test: t, number: len(r.jobs) + 1}
			j.result = protocol.TestResult{Name: t.Name, File: r.FormatLocation(Location{File: t.File}), Status: protocol.Skipped, Rerun: r.formatRerunCommand(t)}
			if r.Repeat > 1 {
				j.result.Name += fmt.Sprintf(" #%d", repeatIndex+1)
			}
			r.jobs, groups[len(groups)-1] = append(r.jobs, j), append(groups[len(groups)-1], j)
		}
	}
	return groups
}

func (r *run) runJobs(ctx context.Context, groups [][]*job) {
	var tasks []func()
	for _, group := range groups {
		tasks = append(tasks, func() {
			for _, j := range group {
				r.runJob(ctx, j)
				r.finishJob(j)
			}
		})
	}
	processorCount := runtime.GOMAXPROCS(0)
	r.scheduler = newScheduler(cmp.Or(r.Workers, processorCount), cmp.Or(r.Workers, min(processorCount*maxWorkerFactor, maxWorkerCount)))
	var monitor load.Monitor
	r.scheduler.runTasks(tasks, func() float64 {
		var memory runtime.MemStats // linking runtime/metrics would slow the start of every CLI call
		idleCount := monitor.MeasureIdleProcessors()
		if runtime.ReadMemStats(&memory); memory.HeapAlloc > maxHeapForExtraWorkers {
			return 0
		}
		return idleCount
	})
}

func (r *run) runJob(ctx context.Context, j *job) {
	switch stopReason := r.getStopReason(); {
	case stopReason != "":
		j.result.Error = stopReason
		return
	case j.ParseError != nil:
		j.invalid = true
		r.setFailure(j, j.ParseError.Location, report.NewFailure(j.ParseError.Message, nil, 0, -1))
		return
	case len(j.Steps) == 0:
		j.result.Error = "it has no console examples"
		return
	}
	start := time.Now()
	for ctx.Err() == nil {
		a := r.runAttempt(ctx, j.Test)
		interrupted := a.err != nil && ctx.Err() != nil
		if interrupted && j.result.Status == protocol.Failed {
			return
		}
		j.result.Attempts, j.result.DurationMS = j.result.Attempts+1, trace.Millis(time.Since(start))
		if a.err == nil && j.result.Status == protocol.Failed {
			j.result.Status = protocol.Flaky
			r.saveVideo(ctx, j, a)
			return
		}
		r.recordAttempt(j, a)
		r.saveVideo(ctx, j, a)
		if interrupted { // perhaps by CI's time limit, so the line and the trace are kept
			j.result.Status, j.result.Details, j.detail.Failure = protocol.Skipped, nil, nil
			j.result.Error = "the run was interrupted at " + r.FormatLocation(a.getErrorLocation())
			return
		}
		if j.invalid = protocol.KindOf(a.err) == protocol.KindUsage; a.err == nil || j.invalid || j.result.Attempts > r.Retries || r.Debugger != nil {
			return
		}
	}
	j.result.Error = cmp.Or(j.result.Error, "the run was interrupted")
}

func (r *run) stop(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopReason = reason
}

func (r *run) getStopReason() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.MaxFailures > 0 && r.failedCount >= r.MaxFailures {
		return fmt.Sprintf("the run stopped at --max-failures %d", r.MaxFailures)
	}
	return r.stopReason
}

func (r *run) finishJob(j *job) {
	_ = r.spool.Store(&j.detail) // on a full disk, the playback stays in memory
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.result.Status == protocol.Failed {
		r.failedCount++
	}
	if r.doneCount++; r.Progress != nil {
		r.Progress(j.result, r.doneCount, len(r.jobs))
	}
}

func (r *run) addWrittenSnapshot(path, diff string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.snapshotDiffs[escapeControls(r.getRelativePath(path))] = diff
}
