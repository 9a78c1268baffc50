package load

import (
	"testing"
	"time"
)

func TestCountIdleProcessors(t *testing.T) {
	previous := sample{time: time.Unix(1, 0)}
	for name, c := range map[string]struct {
		current  sample
		expected float64
	}{
		"busy":               {sample{}, 0},
		"idle":               {sample{idle: 3 * time.Second}, 3},
		"quota is used":      {sample{idle: 60 * time.Second, quota: 2, quotaUsage: 2 * time.Second}, 0},
		"quota is available": {sample{idle: 60 * time.Second, quota: 2, quotaUsage: time.Second / 2}, 1.5},
	} {
		c.current.time = time.Unix(2, 0)
		if actual := countIdleProcessors(previous, c.current); actual != c.expected {
			t.Errorf("%s: got %v, expected %v", name, actual, c.expected)
		}
	}
	if actual := countIdleProcessors(sample{}, sample{time: time.Unix(2, 0), idle: time.Hour}); actual != 0 {
		t.Errorf("first sample: got %v, expected 0", actual)
	}
}
