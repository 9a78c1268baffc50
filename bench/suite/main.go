// Suite runs one Python test suite for six real programs on both engines. It
// reports the time, the failures on correct programs, and the false passes on
// programs with defects. It needs Linux, git, vim, Neovim, fzf and `make tools`.
//
//	go run ./bench/suite [-rounds N] [-defect-rounds N] [-only REGEX] [-verbose]
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/bench/harness"
	"tuitest.example/tui-test/internal/testenv"
)

const targetSpeedup = 5

// program is an element of driver.py's list_programs.
type program struct {
	Name  string   `json:"name"`
	Tests []string `json:"tests"`
}

// testResult is the result of driver.py's run_test.
type testResult struct {
	Program string  `json:"program"`
	Test    string  `json:"test"`
	Defect  string  `json:"defect"`
	Seconds float64 `json:"seconds"`
	Failure string  `json:"failure"`
}

type engine struct {
	name string
	*harness.Driver
	failures []testResult
}

type comparison struct {
	original, current *engine
	isVerbose         bool
}

func main() {
	roundCount := flag.Int("rounds", 3, "runs of each test on the correct program, of which the median counts")
	defectRoundCount := flag.Int("defect-rounds", 1, "runs of each defect")
	only := flag.String("only", "", "test only the programs that match this regex")
	isVerbose := flag.Bool("verbose", false, "print each test's time, and each failure in full")
	flag.Parse()
	harness.Main(func(b *harness.Bench) {
		driver := filepath.Join(testenv.Root(), "bench/suite/driver.py")
		harness.Check(os.Setenv("TUI_TEST_BIN", b.Binary))
		c := comparison{
			original:  &engine{name: "the original", Driver: harness.StartDriver(b.Python, driver)},
			current:   &engine{name: "ours", Driver: harness.StartDriver("env", "PYTHONPATH="+filepath.Join(testenv.Root(), "sdk/python"), b.Python, driver)},
			isVerbose: *isVerbose,
		}
		defer c.original.Close()
		defer c.current.Close()
		var programs []program
		c.current.Call(&programs, "list_programs")
		filter := harness.Must(regexp.Compile(*only))
		programs = slices.DeleteFunc(programs, func(p program) bool { return !filter.MatchString(p.Name) })
		c.compareTimes(programs, *roundCount)
		c.compareFalsePasses(programs, *defectRoundCount)
	}, "tools")
}

// timeTest records failures. The median leaves out their timeouts unless most rounds fail.
func (e *engine) timeTest(programName, testName string) harness.Timed {
	return func() time.Duration {
		var result testResult
		if e.Call(&result, "run_test", programName, testName); result.Failure != "" {
			e.failures = append(e.failures, result)
		}
		return time.Duration(result.Seconds * float64(time.Second))
	}
}

// durations are those of the original, of ours, and of the program's own start-up.
type durations [3]time.Duration

func (d *durations) add(other durations) {
	for i := range d {
		d[i] += other[i]
	}
}

const timeRowFormat = "%-36s %10s %10s %10s %8s %12s\n"

func (d *durations) print(name string) {
	formatRatio := func(to time.Duration) string { return fmt.Sprintf("%.1fx", float64(d[0])/float64(to)) }
	fmt.Printf(timeRowFormat, name, harness.Millis(d[0]), harness.Millis(d[1]), harness.Millis(d[2]), formatRatio(d[1]), formatRatio(d[2]))
}

func (c comparison) compareTimes(programs []program, roundCount int) {
	if roundCount == 0 {
		return
	}
	fmt.Printf("\nA Python suite, one test at a time; sums of medians of %d\n", roundCount)
	fmt.Printf(timeRowFormat, "program", "original", "ours", "start-up", "faster", "upper bound")
	var total durations
	runCount := 0
	for _, p := range programs {
		var subtotal durations
		for _, test := range p.Tests {
			medians := durations(harness.MeasureMedians(roundCount,
				c.original.timeTest(p.Name, test), c.current.timeTest(p.Name, test), c.current.Work("measure_startup", p.Name)))
			if subtotal.add(medians); c.isVerbose {
				medians.print("  " + test)
			}
			runCount += roundCount
		}
		subtotal.print(fmt.Sprintf("%s, %d tests", p.Name, len(p.Tests)))
		total.add(subtotal)
	}
	total.print("all")
	harness.PrintHeading("The whole suite")
	harness.PrintSpeedup("time", "original", total[0], total[1], targetSpeedup)
	for _, e := range []*engine{c.original, c.current} {
		c.printCount(e, "failures on correct programs", len(e.failures), runCount)
		for _, result := range e.failures {
			c.printResult(result)
		}
	}
}

func (c comparison) compareFalsePasses(programs []program, roundCount int) {
	for _, e := range []*engine{c.original, c.current} {
		var results []testResult
		for _, p := range slices.Repeat(programs, roundCount) {
			var programResults []testResult
			e.Call(&programResults, "run_defect_tests", p.Name)
			results = append(results, programResults...)
		}
		falsePasses := slices.DeleteFunc(slices.Clone(results), func(r testResult) bool { return r.Failure != "" })
		if c.printCount(e, "false passes", len(falsePasses), len(results)); !c.isVerbose {
			results = falsePasses
		}
		for _, result := range results {
			c.printResult(result)
		}
	}
}

// printCount has a target of 0 for our engine, and none for the original.
func (c comparison) printCount(e *engine, name string, count, runCount int) {
	target := ""
	if e == c.current {
		target = "none"
	}
	harness.Figure(name+", "+e.name, fmt.Sprintf("%d of %d", count, runCount), target, target == "" || count == 0)
}

func (c comparison) printResult(result testResult) {
	outcome := result.Failure
	if outcome == "" {
		outcome = "passed"
	} else if !c.isVerbose {
		outcome, _, _ = strings.Cut(outcome, "\n")
	}
	fmt.Printf("  %s, %s: %s\n", strings.TrimSpace(result.Program+" "+result.Defect), result.Test, outcome)
}
