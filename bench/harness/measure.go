package harness

import (
	"fmt"
	"slices"
	"time"
)

// Timed runs some work once, and returns the duration of its measured part.
type Timed func() time.Duration

// TimeAll returns a Timed that measures all of some work.
func TimeAll(work func()) Timed {
	return func() time.Duration {
		start := time.Now()
		work()
		return time.Since(start)
	}
}

// A contender that has minSampleCount times, and has used contenderBudget, takes no more turns.
const (
	minSampleCount  = 3
	contenderBudget = 3 * time.Second
)

// MeasureMedians alternates the contenders, so that load affects them equally.
func MeasureMedians(rounds int, contenders ...Timed) []time.Duration {
	times := make([][]time.Duration, len(contenders))
	totals := make([]time.Duration, len(contenders))
	for range rounds {
		for i, contender := range contenders {
			if count := len(times[i]); count >= minSampleCount && count%2 == 1 && totals[i] > contenderBudget {
				continue
			}
			duration := contender()
			times[i], totals[i] = append(times[i], duration), totals[i]+duration
		}
	}
	medians := make([]time.Duration, len(times))
	for i := range times {
		medians[i] = GetPercentile(times[i], 50)
	}
	return medians
}

// GetPercentile sorts times, and returns the one at a percentile.
func GetPercentile(times []time.Duration, p int) time.Duration {
	slices.Sort(times)
	return times[min(len(times)*p/100, len(times)-1)]
}

// PrintHeading starts a table.
func PrintHeading(title string) {
	fmt.Printf("\n%s\n", title)
	row("work", "peer", "theirs", "ours", "ratio", "target")
}

// PrintSpeedup prints a row with its speed-up over the peer, and its target unless that is 0.
func PrintSpeedup(work, peer string, original, current time.Duration, target float64) {
	ratio := float64(original) / float64(current)
	goal := ""
	if target > 0 {
		goal = formatResult(fmt.Sprintf("%gx faster", target), ratio >= target)
	}
	row(work, peer, Millis(original), Millis(current), fmt.Sprintf("%.1fx faster", ratio), goal)
}

// Within prints a row whose target is to take at most some times the peer's time.
func Within(work, peer string, original, current time.Duration, target float64) {
	ratio := float64(current) / float64(original)
	goal := ""
	if target > 0 {
		goal = formatResult(fmt.Sprintf("%gx the time", target), ratio <= target)
	}
	row(work, peer, Millis(original), Millis(current), fmt.Sprintf("%.2fx the time", ratio), goal)
}

// Figure prints a row that has a target of its own, and no peer.
func Figure(work, current, target string, met bool) {
	row(work, "", "", current, "", formatResult(target, met))
}

// Millis prints a time.
func Millis(d time.Duration) string {
	ms := d.Seconds() * 1000
	if ms < 1 {
		return fmt.Sprintf("%.3f ms", ms)
	}
	if ms < 10 {
		return fmt.Sprintf("%.2f ms", ms)
	}
	return fmt.Sprintf("%.0f ms", ms)
}

func formatResult(target string, met bool) string {
	if !met {
		return target + "  MISSED"
	}
	return target
}

func row(work, peer, original, current, ratio, target string) {
	fmt.Printf("%-44s %-10s %10s %10s %16s  %s\n", work, peer, original, current, ratio, target)
}

// Mean does work several times over, and gives the mean.
func Mean(times int, work Timed) Timed {
	return func() (total time.Duration) {
		for range times {
			total += work()
		}
		return total / time.Duration(times)
	}
}
