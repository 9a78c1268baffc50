// Runner times a suite of small shell tests beside the original's engine,
// measures large suites, and times the reading of a long trace. It needs python3.
//
//	go run ./bench/runner
package main

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // its words are this program's vocabulary
)

//go:embed original.py
var originalDriver []byte

const (
	tests = 200
	steps = 5000
)

func main() {
	Main(func(b *Bench) {
		PrintHeading("The test runner and traces; medians")
		suite(b)
		measureAbsenceChecks(b)
		measureFloodMemory(b)
		measureLongTrace(b)
	}, "tools")
}

// suite counts our start-up and reports. The original writes none, and is already running.
func suite(b *Bench) {
	for n := range tests {
		b.File(fmt.Sprintf("%d.tui", n), fmt.Appendf(nil, "open\nsubmit 'echo $((%d + 1000))'\nwait command\nexpect text %d\nexpect exit-code 0\n", n, n+1000))
	}
	original := StartDriver(b.Python, b.File("original.py", originalDriver))
	defer original.Close()
	// The original runs once: its time is long, and is already a sum over many tests.
	originalTime := original.Work("suite", tests)()
	currentTime := MeasureMedians(3, TimeAll(func() { b.CLI("test", b.Dir, "--workers", "2", "--output", filepath.Join(b.Dir, "results")) }))[0]
	PrintSpeedup(fmt.Sprintf("%d shell tests, two at a time", tests), "original", originalTime, currentTime, 10)
}

// measureLongTrace has a new screen at every step.
func measureLongTrace(b *Bench) {
	var lines strings.Builder
	lines.WriteString("open\n")
	for n := range steps - 1 {
		fmt.Fprintf(&lines, "exec 'printf \"\\e[3%dm%%s\\e[m of the steps in this long trace\\n\" %d'\n", n%8, n)
	}
	file := filepath.Join(b.Dir, "long.tuitrace")
	b.CLI("batch", b.File("long.txt", []byte(lines.String())))
	Figure(fmt.Sprintf("trace save, %d steps", steps), Millis(TimeAll(func() { b.CLI("trace", "save", file) })()), "", true)
	for _, read := range [][]string{
		{"overview", file},
		{"frame", file, "--at", fmt.Sprint("step:", steps/2)},
		{"frame", file, "--full"},
		{"report", file, filepath.Join(b.Dir, "long.html")},
	} {
		took := MeasureMedians(5, TimeAll(func() { b.CLI(append([]string{"trace"}, read...)...) }))[0]
		work := strings.ReplaceAll(strings.Join(read, " "), b.Dir+string(filepath.Separator), "")
		Figure("trace "+work, Millis(took), "under 1 s", took < time.Second)
	}
}
