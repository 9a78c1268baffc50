package load

import "testing"

func TestReadsKernelCounters(t *testing.T) {
	if current := readSample(); current.time.IsZero() || current.idle <= 0 {
		t.Errorf("got %+v, expected the idle time since boot", current)
	}
	if available := readCounter("/proc/meminfo", "MemAvailable:"); available <= 0 {
		t.Errorf("MemAvailable: got %d, expected a positive number", available)
	}
}
