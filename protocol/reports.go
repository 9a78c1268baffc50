package protocol

// ReportMerge joins the results of several runs.
var ReportMerge = declare[ReportMergeArgs, TestRun](Spec{Name: "report.merge", Group: GroupTools, Local: true,
	Help: "Join the results directories of several runs or shards into one report"})

// Operations with which a library's fixtures report the tests of another test runner.
var (
	ReportAddSession = declare[TestReference, None](Spec{Name: "report.add-session", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Keep the session's traces for a test's report, including those of its restarts"})
	ReportAddTest = declare[ReportTestArgs, ReportOutput](Spec{Name: "report.add-test", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Add a finished test, whose sessions have closed, to its run's reports"})
	ReportWrite = declare[ReportRun, ReportOutput](Spec{Name: "report.write", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Write the reports of a run whose tests were added with deferred"})
	HoldTest = declare[TestReference, ReportOutput](Spec{Name: "hold.start", Group: GroupTools, WireOnly: true, ReadOnly: true,
		Help: "If TUI_TEST_HOLD is set, let the command line reach a failed test's open sessions"})
	WaitForRelease = declare[TestReference, None](Spec{Name: "hold.wait", Group: GroupTools, WireOnly: true, ReadOnly: true,
		Help: "Wait until the command line closes one of a test's held sessions"})
)

// ReportMergeArgs holds the inputs and the output of a merge.
type ReportMergeArgs struct {
	Directories []string `json:"directories" arg:"required" help:"results directories, of tui-test test or of a library's fixtures"`
	Output      string   `json:"output" default:".tui-test/merged" help:"the directory for the merged reports and traces"`
}

// TestReference identifies a running test.
type TestReference struct {
	TestID string `json:"test_id" min:"1" help:"any string that no other running test of this engine has"`
}

// ReportRun identifies a run of another test runner.
type ReportRun struct {
	Directory string `json:"directory" help:"the results directory; TUI_TEST_RESULTS overrides it"`
	RunID     string `json:"run_id" help:"the same in all of a run's processes; TUI_TEST_RUN_ID overrides it"`
	Runner    string `json:"runner" help:"the test runner's name, for the title"`
	Root      string `json:"root" help:"the project's directory, to which the report's paths are relative"`
}

// ReportTestArgs is a test's result, as its runner sees it.
type ReportTestArgs struct {
	TestReference
	ReportRun
	Name       string   `json:"name" help:"the test's full name"`
	File       string   `json:"file" help:"the test's source file"`
	Status     string   `json:"status" default:"passed" enum:"passed,failed,skipped" help:"the test's result"`
	Message    string   `json:"message" help:"the runner's message for the failure"`
	Location   string   `json:"location" help:"FILE:LINE of the failure"`
	DurationMS int64    `json:"duration_ms" help:"how long the test took"`
	Rerun      []string `json:"rerun" help:"the command that runs only this test"`
	Retry      bool     `json:"retry" help:"the runner repeated the test because it failed; a pass is then reported as flaky"`
	Deferred   bool     `json:"deferred" help:"the runner will call report.write, so do not write the reports yet"`
}

// ReportOutput is text for a library to print.
type ReportOutput struct {
	Annotations string `json:"annotations"` // GitHub Actions commands, each of which must start a line of stdout
	Text        string `json:"text"`        // for the test's log
	Warnings
}
