package runner

import (
	"math"
	"sync"
	"time"
)

const (
	// loadSampleInterval spans two of the kernel's accounting ticks.
	loadSampleInterval = 20 * time.Millisecond
	// minSleepDuration is the duration after which a step may have been idle
	// long enough for other tests to have started in its place.
	minSleepDuration = 200 * time.Millisecond
	// maxWorkerFactor bounds the concurrent tests for each processor.
	maxWorkerFactor = 32
	maxWorkerCount  = 256
	// maxHeapForExtraWorkers stops idle tests that hold much output from accumulating.
	maxHeapForExtraWorkers = 96 << 20
)

// scheduler always allows minWorkers tests at once, and up to maxWorkers while
// processors are idle.
type scheduler struct {
	minWorkers, maxWorkers int

	mu           sync.Mutex
	changed      sync.Cond
	runningCount int // including those that are paused
	pausedCount  int // in waitForCapacity
	idleCount    int // processors that were idle in the last sample and have not been assigned
}

func newScheduler(minWorkers, maxWorkers int) *scheduler {
	s := &scheduler{minWorkers: minWorkers, maxWorkers: maxWorkers}
	s.changed.L = &s.mu
	return s
}

// runTasks starts the tasks in order, and returns when all have finished.
func (s *scheduler) runTasks(tasks []func(), measureIdleProcessors func() float64) {
	if s.maxWorkers > s.minWorkers && len(tasks) > s.minWorkers {
		var sampler sync.WaitGroup
		finished := make(chan struct{})
		sampler.Go(func() { s.sampleLoad(measureIdleProcessors, finished) })
		defer sampler.Wait()
		defer close(finished)
	}
	var workers sync.WaitGroup
	for _, task := range tasks {
		s.mu.Lock()
		for s.pausedCount > 0 || s.runningCount >= s.maxWorkers || !s.claimProcessor(s.runningCount) {
			s.changed.Wait()
		}
		s.runningCount++
		s.mu.Unlock()
		workers.Go(func() {
			task()
			s.update(func() { s.runningCount-- })
		})
	}
	workers.Wait()
}

func (s *scheduler) sampleLoad(measureIdleProcessors func() float64, finished <-chan struct{}) {
	for ticks := time.Tick(loadSampleInterval); ; {
		idleCount := int(math.Round(measureIdleProcessors()))
		s.update(func() { s.idleCount = idleCount })
		select {
		case <-ticks:
		case <-finished:
			return
		}
	}
}

// waitForCapacity pauses a task that has been idle and is about to use a
// processor. Otherwise tasks that slept together would all compete on waking.
func (s *scheduler) waitForCapacity() {
	s.update(func() {
		s.pausedCount++
		for !s.claimProcessor(s.runningCount - s.pausedCount) {
			s.changed.Wait()
		}
		s.pausedCount--
	})
}

// claimProcessor reports whether a task may join activeCount others.
func (s *scheduler) claimProcessor(activeCount int) bool {
	if activeCount < s.minWorkers {
		return true
	}
	if s.idleCount == 0 {
		return false
	}
	s.idleCount--
	return true
}

func (s *scheduler) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}
