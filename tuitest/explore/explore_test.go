package explore_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/sys/sandbox"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/testprograms/seeded"
	"tuitest.example/tui-test/tuitest/explore"
)

var seededDuration = flag.Duration("seeded", 0, "explore every seeded defect and correct program for this long each")

// runExplore stops after maxSteps, or with 0 at the first finding or after the -seeded duration.
func runExplore(t *testing.T, maxSteps int, program string, args ...string) explore.Result {
	t.Helper()
	if err := sandbox.Check(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	options := explore.Options{Program: testenv.Need(t, program), Args: args, Seed: new(int64(1)), Output: t.TempDir(), Duration: seededDuration.Milliseconds()}
	if maxSteps > 0 {
		options.MaxSteps, options.Workers, options.Duration = maxSteps, 2, 300_000
	} else {
		options.MaxFindings = 1
	}
	result, err := explore.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d steps in %.0f ms, %d findings, unconfirmed: %q", result.StepCount, result.DurationMS, len(result.Findings), result.Unconfirmed)
	return result
}

func checkFindings(t *testing.T, result explore.Result, expectedKind protocol.DefectKind) {
	t.Helper()
	if len(result.Findings) == 0 {
		t.Errorf("expected a finding of kind %s, got none", expectedKind)
	}
	for _, finding := range result.Findings {
		if finding.Kind != expectedKind || strings.Count(finding.Test, "\n") > 25 {
			t.Errorf("expected a test of kind %s with at most 25 lines, got %s:\n%s", expectedKind, finding.Kind, finding.Test)
		}
	}
}

func TestSeedRepeatsTheRun(t *testing.T) {
	t.Parallel()
	first, second := runExplore(t, 300, "seeded-curses", "priority-parse"), runExplore(t, 300, "seeded-curses", "priority-parse")
	checkFindings(t, first, protocol.DefectCrash)
	isSameTest := func(a, b protocol.Finding) bool {
		return filepath.Base(a.File) == filepath.Base(b.File) && a.Test == b.Test
	}
	if first.RunCount != second.RunCount || first.ScreenCount != second.ScreenCount || !slices.EqualFunc(first.Findings, second.Findings, isSameTest) {
		t.Errorf("the runs differ:\n%+v\n%+v", first, second)
	}
}

func TestCorrectProgramsHaveNoFindings(t *testing.T) {
	maxSteps := 60
	if *seededDuration > 0 {
		maxSteps = 0
	}
	for _, program := range seeded.ListPrograms() {
		t.Run(program, func(t *testing.T) {
			if result := runExplore(t, maxSteps, program); len(result.Findings) > 0 {
				t.Errorf("expected no finding, got %+v", result.Findings)
			}
		})
	}
}

func TestSeededDefects(t *testing.T) {
	if *seededDuration == 0 {
		t.Skip("pass -seeded 30s")
	}
	for _, defect := range seeded.ListDefects() {
		t.Run(defect.Program+"/"+defect.Name, func(t *testing.T) {
			checkFindings(t, runExplore(t, 0, defect.Program, defect.Name), defect.Kind)
		})
	}
}
