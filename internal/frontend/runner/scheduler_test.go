package runner

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// machine simulates processors that tasks share equally.
type machine struct {
	mu                          sync.Mutex
	processorCount, foreignLoad int
	busyCount, peakBusyCount    int
}

func (m *machine) addBusyTasks(delta int) (busyCount int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.busyCount += delta
	m.peakBusyCount = max(m.peakBusyCount, m.busyCount)
	return m.busyCount + m.foreignLoad
}

func (m *machine) compute(duration time.Duration) {
	m.addBusyTasks(1)
	for ; duration > 0; duration -= 10 * time.Millisecond {
		time.Sleep(10 * time.Millisecond * time.Duration(max(m.addBusyTasks(0), m.processorCount)) / time.Duration(m.processorCount))
	}
	m.addBusyTasks(-1)
}

// runTasks returns how long 100 copies of task take.
func (m *machine) runTasks(task func(*scheduler)) time.Duration {
	s, start := newScheduler(m.processorCount, m.processorCount*maxWorkerFactor), time.Now()
	s.runTasks(slices.Repeat([]func(){func() { task(s) }}, 100), func() float64 { return float64(max(m.processorCount-m.addBusyTasks(0), 0)) })
	return time.Since(start)
}

func TestSchedulerOverlapsObservationWindows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &machine{processorCount: 2}
		baseline := m.runTasks(func(*scheduler) { m.compute(50 * time.Millisecond) })
		withWindow := m.runTasks(func(*scheduler) {
			m.compute(50 * time.Millisecond)
			time.Sleep(500 * time.Millisecond)
		})
		if withWindow > baseline*3/2 {
			t.Errorf("took %v with a window, and %v without", withWindow, baseline)
		}
	})
}

func TestSchedulerAddsNoWorkersOnBusyMachine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &machine{processorCount: 2, foreignLoad: 2}
		if elapsed := m.runTasks(func(*scheduler) { time.Sleep(time.Second) }); elapsed != 50*time.Second {
			t.Errorf("took %v, expected 50s on two workers", elapsed)
		}
	})
}

func TestSchedulerPausesTasksThatWakeTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &machine{processorCount: 2}
		m.runTasks(func(s *scheduler) {
			time.Sleep(500 * time.Millisecond)
			s.waitForCapacity()
			m.compute(time.Second)
		})
		if m.peakBusyCount > 2*m.processorCount {
			t.Errorf("%d tasks computed at once on %d processors", m.peakBusyCount, m.processorCount)
		}
	})
}
