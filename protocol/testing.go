package protocol

import (
	"fmt"
	"strings"
)

// Operations that run tests and write them.
var (
	Test = declare[TestArgs, TestRun](Spec{Name: "test", Group: GroupTools, Local: true,
		Help: "Run .tui files, JSON and TypeScript scripts, and the console examples of Markdown files"})
	SaveTest = declare[SaveTestArgs, SavedTest](Spec{Name: "save", Group: GroupTools, ReadOnly: true,
		Help: "Write the session's steps as a test: a .tui file, Go, Python or TypeScript"})
)

// TestArgs selects tests, and holds the options for running them.
type TestArgs struct {
	Paths   []string `json:"paths" arg:"optional" help:"files, or directories to search for .tui files and scripts; the current directory if absent"`
	Update  bool     `json:"update" flag:"update,u,update-goldens" help:"write snapshots and goldens that are missing or differ"`
	Filter  string   `json:"filter" help:"only tests whose name matches this regex"`
	Retries int      `json:"retries" max:"100" help:"times to retry a failed test; a pass is then reported as flaky"`
	Repeat  int      `json:"repeat" default:"1" min:"1" max:"10000" help:"times to run each test"`
	Shard   string   `json:"shard" help:"only part I of N, as I/N"`
	Workers int      `json:"workers" flag:"workers,j" min:"1" max:"256" help:"tests to run at once; by default one for each processor, and more while processors are idle"`
	Steps   string   `json:"steps" help:"a module of handlers for the custom steps of scripts"`
	Output  string   `json:"output" default:".tui-test/results" help:"the directory for reports and traces"`
	Trace   string   `json:"trace" default:"on-failure" enum:"on,on-failure,off" help:"which tests write a trace file; on also keeps passing tests' playback in the report"`

	List        bool  `json:"list" help:"print the tests' names, and run nothing"`
	LastFailed  bool  `json:"last_failed" help:"only tests that failed in the previous run with this --output"`
	MaxFailures int   `json:"max_failures" min:"1" help:"start no more tests after this many have failed"`
	Timeout     int64 `json:"timeout" min:"1" help:"milliseconds that each test may take"`

	Watch bool     `json:"watch" conflicts:"last-failed" help:"run again when a test, a fixture or a program changes"`
	Debug bool     `json:"debug" conflicts:"watch" help:"stop at a failing line, with the program still running"`
	Break []string `json:"break" conflicts:"watch" help:"debug, and also stop before this LINE or FILE:LINE"`

	Record bool `json:"record" help:"render each passing test as a video"`
	DemoStyle
}

// SaveTestArgs holds the output path of a test.
type SaveTestArgs struct {
	File  string `json:"file" arg:"required" help:"a .tui, _test.go, .py or .ts file; its snapshots go in __snapshots__ beside it"`
	Force bool   `json:"force" help:"replace the file, and its snapshots, if they exist"`
}

// SavedTest is a test that was written.
type SavedTest struct {
	Path      string   `json:"path"`
	Snapshots []string `json:"snapshots"`
	Variables []string `json:"variables"` // that must be set to run it
	Warnings
}

// FormatText implements TextFormatter.
func (s SavedTest) FormatText() string { return s.Path }

// TestStatus is a test's result.
type TestStatus string

// The test statuses.
const (
	Passed  TestStatus = "passed"
	Flaky   TestStatus = "flaky" // it failed, then passed on a retry
	Failed  TestStatus = "failed"
	Skipped TestStatus = "skipped"
	// Unchecked is a test in which nothing failed, but some step could not be evaluated.
	Unchecked TestStatus = "unchecked"
)

// TestRun is the summary of a run of tests.
type TestRun struct {
	DurationMS float64      `json:"duration_ms"`
	Failed     int          `json:"failed"`
	Flaky      int          `json:"flaky"`
	Obsolete   []string     `json:"obsolete_snapshots"`
	Passed     int          `json:"passed"`
	Pending    []string     `json:"pending_snapshots,omitempty"`
	Report     string       `json:"report"`
	ReportHTML string       `json:"report_html"`
	Skipped    int          `json:"skipped"`
	Tests      []TestResult `json:"tests"`
	Unchecked  int          `json:"unchecked"`
	Written    []string     `json:"written_snapshots"`
}

// TestResult is one test. That of a flaky test describes its last failure.
type TestResult struct {
	Attempts   int        `json:"attempts"`
	Details    *Details   `json:"details,omitempty"`
	DurationMS float64    `json:"duration_ms"`
	Error      string     `json:"error,omitempty"`
	File       string     `json:"file"`
	Line       int        `json:"line,omitempty"` // that failed
	Name       string     `json:"name"`
	Rerun      string     `json:"rerun"`
	Status     TestStatus `json:"status"`
	Traces     []string   `json:"traces,omitempty"`
	Video      string     `json:"video,omitempty"`    // with --record
	Warnings   []string   `json:"warnings,omitempty"` // each after its file and line
}

// FormatSummary formats the counts: "1 failed, 12 passed".
func (r *TestRun) FormatSummary() string {
	var parts []string
	counts := [...]int{r.Failed, r.Flaky, r.Unchecked, r.Passed, r.Skipped}
	for i, status := range [...]TestStatus{Failed, Flaky, Unchecked, Passed, Skipped} {
		if counts[i] > 0 {
			parts = append(parts, fmt.Sprint(counts[i], " ", status))
		}
	}
	if parts == nil {
		return "no tests"
	}
	return strings.Join(parts, ", ")
}
