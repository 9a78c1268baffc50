package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"tuitest.example/tui-test/bench/harness"
	"tuitest.example/tui-test/internal/testenv"
)

// buildRepeatArgs returns the arguments that run an isolated test repeatCount times.
func buildRepeatArgs(b *harness.Bench, name, lines string, repeatCount int) []string {
	return []string{"test", b.File(name+".tui", []byte("isolate\n"+lines)), "--repeat", fmt.Sprint(repeatCount), "--output", filepath.Join(b.Dir, name)}
}

// measureAbsenceChecks needs idle processors, which the runner uses to overlap observation windows.
func measureAbsenceChecks(b *harness.Bench) {
	const testCount = 100
	lines := "run --env 'PATH=" + testenv.Path() + "' bubbletea-list\nexpect text apple\nkey press +\nexpect text 'count: 1'\n"
	without := buildRepeatArgs(b, "without-absence", lines, testCount)
	with := buildRepeatArgs(b, "with-absence", lines+"expect text ERROR --not\n", testCount)
	times := harness.MeasureMedians(3, harness.TimeAll(func() { b.CLI(without...) }), harness.TimeAll(func() { b.CLI(with...) }))
	harness.Within(fmt.Sprintf("%d Bubble Tea tests that end in an absence check", testCount), "without it", times[0], times[1], 1.5)
}

func measureFloodMemory(b *harness.Bench) {
	const testCount, line = 1000, "a line of a long build log, with some more text to fill it\n"
	output := b.File("flood.txt", []byte(strings.Repeat(line, 2_000_000/len(line))))
	args := buildRepeatArgs(b, "flood", "run cat '"+output+"'\nexpect exit-code 0\n", testCount)
	command := exec.Command(b.Binary, args...)
	harness.Check(command.Run())
	work := fmt.Sprintf("%d tests that each print 2 MB", testCount)
	if runtime.GOOS == "linux" { // Maxrss is in KiB here, and absent on Windows
		peakMiB := reflect.ValueOf(command.ProcessState.SysUsage()).Elem().FieldByName("Maxrss").Int() >> 10
		harness.Figure(work+": peak memory", fmt.Sprint(peakMiB, " MiB"), "under 200 MiB", peakMiB < 200)
	}
	pageSize := harness.Must(os.Stat(filepath.Join(b.Dir, "flood", "report.html"))).Size()
	harness.Figure(work+": report.html", fmt.Sprintf("%.1f MiB", float64(pageSize)/(1<<20)), "under 25 MiB", pageSize < 25<<20)
}
