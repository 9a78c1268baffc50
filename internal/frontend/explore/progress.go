package explore

import (
	"sync"
	"time"
)

func (e *explorer) getProgress() Progress {
	e.mu.Lock()
	defer e.mu.Unlock()
	p := Progress{Seed: *e.Seed, StepCount: int(e.totalStepCount.Load()), DefectCount: len(e.occurrences), IsShrinking: e.isShrinking.Load()}
	for _, m := range e.models { // they overlap, so their sum would count screens twice
		m.Lock()
		p.ScreenCount = max(p.ScreenCount, m.screenCount)
		m.Unlock()
	}
	return p
}

// reportProgress calls Options.Progress until stop returns.
func (e *explorer) reportProgress(start time.Time) (stop func()) {
	stopped := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for ticks := time.Tick(progressInterval); e.Progress != nil; {
			p := e.getProgress()
			p.Elapsed = time.Since(start)
			e.Progress(p)
			select {
			case <-stopped:
				return
			case <-ticks:
			}
		}
	})
	return func() {
		close(stopped)
		reporter.Wait()
	}
}
