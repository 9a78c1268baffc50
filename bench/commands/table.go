package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// table prints each row as it is measured, and then a summary of each interface against the peers.
type table struct {
	names []string
	rows  []row
	times [][]time.Duration
}

func newTable(all []contender) *table {
	t := &table{}
	fmt.Printf("%-36s", "")
	for _, c := range all {
		t.names = append(t.names, c.name)
		fmt.Printf("%9s", c.name)
	}
	fmt.Println("  Python, times faster than the original")
	return t
}

func (t *table) column(name string) int { return slices.Index(t.names, name) }

func (t *table) add(r row, times []time.Duration) {
	t.rows, t.times = append(t.rows, r), append(t.times, times)
	line := fmt.Sprintf("%-36s", r.title())
	for _, d := range times {
		line += fmt.Sprintf("%9s", formatMillis(d))
	}
	if original, current := times[t.column("original")], times[t.column("Python")]; original > 0 && current > 0 {
		ratio := float64(original) / float64(current)
		line += fmt.Sprintf("%7.1f", ratio)
		if r.target > 0 {
			line += fmt.Sprintf("  target %g", r.target)
		}
		if ratio < r.target {
			line += "  MISSED"
		}
	}
	fmt.Println(strings.TrimRight(line, " "))
}

func formatMillis(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case d == 0:
		return ""
	case ms < 1:
		return fmt.Sprintf("%.3f", ms)
	case ms < 100:
		return fmt.Sprintf("%.1f", ms)
	default:
		return fmt.Sprintf("%.0f", ms)
	}
}

func (t *table) summarize() {
	const format = "%-28s %5v %10v %9v %8v  %s\n"
	fmt.Printf("\n"+format, "times faster", "rows", "geo. mean", "2x or more", "slower", "the worst")
	for _, pair := range [][2]string{
		{"CLI", "tmux"}, {"batch", "tmux"}, {"batch", "original"}, {"MCP", "original"},
		{"Python", "original"}, {"Node", "original"}, {"Rust", "original"}, {"Go", "original"},
		{"Node", "Python"}, {"Rust", "Python"}, {"Go", "Python"},
	} {
		var rows, twice, slower int
		logs, worst, worstRow := 0.0, math.Inf(1), ""
		for i, times := range t.times {
			current, original := times[t.column(pair[0])], times[t.column(pair[1])]
			if current == 0 || original == 0 {
				continue
			}
			ratio := float64(original) / float64(current)
			rows, logs = rows+1, logs+math.Log(ratio)
			if ratio >= 2 {
				twice++
			} else if ratio < 1 {
				slower++
			}
			if ratio < worst {
				worst, worstRow = ratio, t.rows[i].title()
			}
		}
		if rows > 0 {
			fmt.Printf(format, pair[0]+" than "+pair[1], rows, fmt.Sprintf("%.1f", math.Exp(logs/float64(rows))), twice, slower, fmt.Sprintf("%.2f, %s", worst, worstRow))
		}
	}
}
