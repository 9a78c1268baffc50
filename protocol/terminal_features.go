package protocol

// Operations on the colour scheme and the progress indicator.
var (
	SetColorScheme = declare[ColorSchemeArgs, None](Spec{Name: "color-scheme", Group: GroupInput,
		Help: "Switch the terminal to light or dark colours, and notify a program that has set mode 2031"})
	GetProgress    = declareGetter[None, ProgressIndicator]("progress", "The progress that the program reported with OSC 9;4")
	ExpectProgress = declare[ProgressArgs, AssertionResult](Spec{Name: "expect.progress", Group: GroupExpect, Timeout: TimeoutText,
		Help: "The progress reported with OSC 9;4 has this percentage or state"})
)

// ColorSchemeArgs selects a colour scheme.
type ColorSchemeArgs struct {
	Scheme string `json:"scheme" arg:"required" enum:"light,dark" help:"the scheme"`
}

// ProgressArgs holds the properties of the progress indicator to check.
type ProgressArgs struct {
	Percent *int   `json:"percent" arg:"optional" max:"100" help:"the percentage"`
	State   string `json:"state" enum:"none,normal,error,indeterminate,paused" help:"the state"`
	Hold
	Wait
}

// ProgressIndicator is what a program last reported with OSC 9;4.
type ProgressIndicator struct {
	Percent int    `json:"percent"`
	State   string `json:"state"`
}
