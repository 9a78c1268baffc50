// Package explore searches a program for defects with generated input, and writes
// a short test for each. The engine's observe operation decides what a defect is,
// and the test runner starts every run, so a test replays what was explored.
package explore

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/frontend/runner"
	"tuitest.example/tui-test/internal/sys/sandbox"
	"tuitest.example/tui-test/protocol"
)

const (
	progressInterval = 200 * time.Millisecond
	// Sessions for each processor. They overlap their waits for frames and timers, but each costs a start.
	baseWorkerFactor  = 2
	lightWorkerFactor = 4
	heavyWorkerFactor = 1.5
	// maxLightStartupCPUMS separates programs that mostly wait from those that mostly compute.
	maxLightStartupCPUMS = 150
	maxWorkerCount       = 256
)

// Options holds an exploration's arguments and dependencies.
type Options struct {
	protocol.ExploreArgs // normalized
	// Runner supplies the engine, the directory and the environment.
	Runner runner.Options
	// Progress, if set, is called periodically, by one goroutine at a time.
	Progress func(Progress)
}

// Progress describes an exploration that is under way.
type Progress struct {
	Seed                                int64
	Elapsed                             time.Duration
	StepCount, ScreenCount, DefectCount int
	IsShrinking                         bool
}

type explorer struct {
	Options
	outputDirectory string
	harness         *runner.Harness
	setupText       string
	setupTest       *runner.Test
	sharedModel     *model

	// startWorkers starts more workers, up to a total of count.
	startWorkers             func(count int)
	stopWorkers              func()
	totalStepCount, runCount atomic.Int64
	isShrinking              atomic.Bool
	shrinkStartTime          time.Time
	replayCount              int // that each shrinker runs at once

	mu          sync.Mutex
	models      []*model
	occurrences map[defectKey][]*occurrence
}

// Run explores, shrinks what it found, and runs the resulting tests to write the
// usual report. If ctx ends first, it keeps the tests that it has confirmed.
func Run(ctx context.Context, o Options) (result protocol.Exploration, suite *report.Suite, err error) {
	if err := checkArgs(&o.ExploreArgs); err != nil {
		return result, nil, err
	}
	o.Seed, o.Runner.Output = cmp.Or(o.Seed, new(rand.Int64N(1_000_000))), o.Output
	e := &explorer{Options: o, occurrences: map[defectKey][]*occurrence{}}
	e.outputDirectory = filepath.Clean(e.resolvePath(o.Output))
	if result, err = e.findDefects(ctx); err != nil {
		return result, nil, err
	}
	var tests []*runner.Test
	for _, finding := range result.Findings {
		o.Runner.Paths = append(o.Runner.Paths, finding.File)
	}
	if len(result.Findings) > 0 {
		if tests, err = runner.Select(ctx, o.Runner); err != nil {
			return result, nil, err
		}
	}
	outcome, err := runner.RunTests(ctx, o.Runner, tests)
	if outcome.Suite != nil {
		result.ReportHTML = outcome.ReportHTML
	}
	return result, outcome.Suite, err
}

func checkArgs(args *protocol.ExploreArgs) error {
	if (args.Program == "") == (args.From == "") {
		return protocol.Usagef("explore needs either a program, as in `explore -- PROGRAM`, or --from TEST.tui")
	}
	if slices.Contains(args.Never, "") || slices.Contains(args.Always, "") {
		return protocol.Usagef("--never and --always need a text that is not empty")
	}
	if args.NoSandbox {
		return nil
	}
	if err := sandbox.Check(); err != nil {
		return protocol.Usagef("no sandbox is available: %v; random keys can delete files, so pass --no-sandbox only on a disposable machine", err)
	}
	return nil
}

func (e *explorer) findDefects(ctx context.Context) (result protocol.Exploration, err error) {
	actions, err := newCatalog(&e.ExploreArgs)
	if err != nil {
		return result, err
	}
	e.sharedModel = newModel(actions)
	e.models = []*model{e.sharedModel}
	if e.harness, err = runner.NewHarness(e.Runner); err != nil {
		return result, err
	}
	defer e.harness.Close()
	if e.setupText, err = e.formatSetup(); err != nil {
		return result, err
	}
	if e.setupTest, err = e.harness.Parse(filepath.Join(e.outputDirectory, "explore.tui"), e.setupText); err != nil {
		return result, err
	}
	start := time.Now()
	defer e.reportProgress(start)()
	if err := e.runWorkers(ctx); err != nil {
		return result, err
	}
	if e.totalStepCount.Load() == 0 && len(e.occurrences) == 0 && ctx.Err() == nil {
		return result, protocol.Usagef("the program took no input within the --duration of %d ms; raise it", e.Duration)
	}
	result = protocol.Exploration{
		Seed: *e.Seed, DurationMS: float64(time.Since(start).Milliseconds()), Findings: []protocol.Finding{}, Unconfirmed: []string{},
		StepCount: int(e.totalStepCount.Load()), RunCount: int(e.runCount.Load()), ScreenCount: e.getProgress().ScreenCount,
	}
	e.isShrinking.Store(true)
	return result, e.addFindings(ctx, &result)
}

func (e *explorer) runWorkers(parent context.Context) error {
	ctx, cancel := context.WithTimeout(parent, protocol.Millis(e.Duration))
	defer cancel()
	var workers sync.WaitGroup
	var firstErr error
	workerCount := 0
	e.stopWorkers = cancel
	e.startWorkers = func(count int) {
		e.mu.Lock()
		defer e.mu.Unlock()
		for ; workerCount < cmp.Or(e.Workers, min(count, maxWorkerCount)); workerCount++ {
			w := &worker{
				explorer: e, index: workerCount, random: rand.New(rand.NewPCG(uint64(*e.Seed), uint64(workerCount))),
				checks: checks{e.HealthOptions, e.Never, e.Always}, suspectedHangs: map[defectKey]bool{},
			}
			workers.Go(func() {
				if err := w.explore(ctx); err != nil {
					e.mu.Lock()
					defer e.mu.Unlock()
					firstErr = cmp.Or(firstErr, err)
					cancel()
				}
			})
		}
	}
	e.startWorkers(runtime.GOMAXPROCS(0))
	workers.Wait()
	return firstErr
}

// selectModel starts the workers that the program can use, and gives each worker on a quiescent program a model of its own, so that
// its actions depend only on the seed. The workers on any other program share one.
func (e *explorer) selectModel(workerIndex int, first *protocol.Observation) *model {
	if !first.Quiescent {
		factor := heavyWorkerFactor
		if first.CPUMS < maxLightStartupCPUMS {
			factor = lightWorkerFactor
		}
		e.startWorkers(int(factor * float64(runtime.GOMAXPROCS(0))))
		return e.sharedModel
	}
	workerCount := cmp.Or(e.Workers, min(baseWorkerFactor*runtime.GOMAXPROCS(0), maxWorkerCount))
	e.startWorkers(workerCount)
	e.mu.Lock()
	defer e.mu.Unlock()
	m := newModel(e.sharedModel.catalog)
	m.share = share{workerIndex, workerCount}
	e.models = append(e.models, m)
	return m
}
