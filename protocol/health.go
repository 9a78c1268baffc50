package protocol

// Operations that check for defects that no program should have.
var (
	ExpectHealthy = declare[HealthArgs, None](Spec{Name: "expect.healthy", Group: GroupExpect, Timeout: TimeoutCommand,
		Help: "The program has not crashed, hung, garbled its output, or exited without restoring the terminal"})
	Observe = declare[ObserveArgs, Observation](Spec{Name: "observe", Group: GroupInspect, WireOnly: true, ReadOnly: true, Timeout: TimeoutCommand,
		Help: "Wait for the reaction to the last input, then return the screen and any defect that expect.healthy would report"})
)

// DefectKind classifies a defect.
type DefectKind string

// The kinds of defect. The last two are violations of explore's invariants.
const (
	DefectCrash       DefectKind = "crash"
	DefectHang        DefectKind = "hang"
	DefectUnrestored  DefectKind = "unrestored"
	DefectOpenFrame   DefectKind = "open-frame"
	DefectReplacement DefectKind = "replacement"
	DefectNever       DefectKind = "never"
	DefectAlways      DefectKind = "always"
)

// HealthOptions selects the defects to check for.
type HealthOptions struct {
	HangTimeout int64    `json:"hang_timeout" default:"2000" min:"1" max:"3600000" help:"milliseconds of processor time, or of not reading input, that count as a hang"`
	Ignore      []string `json:"ignore" enum:"crash,hang,unrestored,open-frame,replacement" help:"do not report this kind of defect"`
}

// HealthArgs is the arguments of expect.healthy.
type HealthArgs struct {
	HealthOptions
	Wait
}

// ObserveArgs is the arguments of observe.
type ObserveArgs struct {
	Thorough    bool `json:"thorough" help:"also wait for timers and the absence window, as expect.healthy does"`
	AfterEscape bool `json:"after_escape" help:"also wait for the timer after which the program takes a bare Escape for a key"`
	HealthArgs
}

// Defect is a failed health check.
type Defect struct {
	Cause    string     `json:"cause"` // Summary without the parts that vary between occurrences
	Kind     DefectKind `json:"kind"`
	Location string     `json:"location,omitempty"` // of a crash, as FILE:LINE
	Summary  string     `json:"summary"`
}

// Observation is a program's state after it has reacted to the last input.
type Observation struct {
	Cols   int     `json:"cols"`
	CPUMS  int64   `json:"cpu_ms"` // used by the live processes since they started
	Defect *Defect `json:"defect,omitempty"`
	Ended  bool    `json:"ended"` // it has exited, or is stopped
	Mouse  bool    `json:"mouse"` // it has enabled mouse reports
	// Quiescent means that no timer is due within a second.
	Quiescent bool `json:"quiescent"`
	Rows      int  `json:"rows"`
	// StyleHash changes when a row uses other styles, as when a selection moves.
	StyleHash uint32 `json:"style_hash"`
	Text      string `json:"text"`
}
