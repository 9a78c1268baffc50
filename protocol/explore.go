package protocol

// Explore searches a program for defects.
var Explore = declare[ExploreArgs, Exploration](Spec{Name: "explore", Group: GroupTools, Local: true,
	Help: "Drive a program with generated input, and write a short test for each defect found"})

// ExploreArgs names a program, or a test that starts one, and holds the options for exploring it.
type ExploreArgs struct {
	Program string   `json:"program" arg:"optional" help:"the program; put -- before it"`
	Args    []string `json:"args" arg:"verbatim" help:"its arguments"`
	From    string   `json:"from" min:"1" help:"start from the final state of this .tui test, instead of a program"`
	Copy    []string `json:"copy" help:"copy this file or directory into the program's work directory"`

	Seed        *int64 `json:"seed" max:"4294967295" help:"the seed of the generated input; random if absent"`
	Duration    int64  `json:"duration" default:"30000" min:"1" max:"604800000" help:"milliseconds to explore for; shrinking follows"`
	MaxSteps    int    `json:"max_steps" min:"1" help:"stop earlier, after this many actions in each session"`
	MaxFindings int    `json:"max_findings" min:"1" help:"stop earlier, once this many distinct defects have been seen"`
	Workers     int    `json:"workers" flag:"workers,j" min:"1" max:"256" help:"sessions to run at once; by default enough to use every processor"`
	Output      string `json:"output" default:".tui-test/explore" help:"the directory for the tests and their report"`

	ExcludeKey []string `json:"exclude_key" help:"never send this key, such as q or Ctrl+C"`
	Never      []string `json:"never" help:"text that must never be on the screen"`
	Always     []string `json:"always" help:"text that must always be on the screen"`
	HealthOptions

	NoSandbox bool `json:"no_sandbox" help:"let the program change your files, use the network and signal other processes"`
}

// Exploration is the result of explore.
type Exploration struct {
	DurationMS  float64   `json:"duration_ms"` // without shrinking
	Findings    []Finding `json:"findings"`
	ReportHTML  string    `json:"report_html"`
	RunCount    int       `json:"run_count"` // starts of the program
	ScreenCount int       `json:"screen_count"`
	Seed        int64     `json:"seed"`
	StepCount   int       `json:"step_count"`
	// Unconfirmed lists defects that were seen, but that no replay reproduced.
	Unconfirmed []string `json:"unconfirmed"`
}

// Finding is a defect, and a test that fails because of it.
type Finding struct {
	File    string     `json:"file"`
	Kind    DefectKind `json:"kind"`
	Summary string     `json:"summary"`
	Test    string     `json:"test"` // the content of File
}
