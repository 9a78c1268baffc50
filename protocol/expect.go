package protocol

// Assertions. Each retries until its timeout.
var (
	ExpectText = declare[ExpectTextArgs, AssertionResult](Spec{Name: "expect.text", Group: GroupExpect, Timeout: TimeoutText,
		Help: "Text is on the screen, in a style if one is given"})
	ExpectQuery = declare[ExpectQueryArgs, AssertionResult](Spec{Name: "expect.query", Group: GroupExpect, Local: true, Timeout: TimeoutText,
		Help: "Like expect text, with a JSON query"})
	ExpectExitCode = declare[ExitCodeArgs, None](Spec{Name: "expect.exit-code", Group: GroupExpect, Timeout: TimeoutCommand,
		Help: "The last command, or the child, ends with this code"})
	ExpectOutput = declare[OutputArgs, None](Spec{Name: "expect.output", Group: GroupExpect, Timeout: TimeoutCommand,
		Help: "The last command's output contains text"})
	ExpectSnapshot = declare[SnapshotArgs, SnapshotResult](Spec{Name: "expect.snapshot", Group: GroupExpect, Timeout: TimeoutText,
		Help: "The screen equals __snapshots__/NAME.snap"})
	ExpectTitle = declare[TitleArgs, AssertionResult](Spec{Name: "expect.title", Group: GroupExpect, Timeout: TimeoutText,
		Help: "The window title matches"})
	ExpectBell = declare[BellArgs, None](Spec{Name: "expect.bell", Group: GroupExpect, Timeout: TimeoutText,
		Help: "At least this many bells have rung"})
	ExpectMode = declare[ModeArgs, AssertionResult](Spec{Name: "expect.mode", Group: GroupExpect, Timeout: TimeoutText,
		Help: "A terminal mode is on, or off"})
	ExpectCursor = declare[CursorArgs, AssertionResult](Spec{Name: "expect.cursor", Group: GroupExpect, Timeout: TimeoutText,
		Help: "The cursor has this position, shape or visibility"})
	ExpectColors = declare[ColorsArgs, AssertionResult](Spec{Name: "expect.colors", Group: GroupExpect, Timeout: TimeoutText,
		Help: "The default colours or palette slots have these values"})
	ExpectClean = declare[CleanArgs, None](Spec{Name: "expect.clean", Group: GroupExpect, Timeout: TimeoutCommand,
		Help: "The program exits and restores the terminal's initial state"})
	Verify = declare[None, AssertionResult](Spec{Name: "verify", Group: GroupExpect, WireOnly: true,
		Help: "Make the end-of-test checks that closing a strict session makes, and keep the session open"})
)

// AssertionResult is a passed assertion, with any warnings.
type AssertionResult struct {
	Warnings
}

// FormatText implements TextFormatter.
func (AssertionResult) FormatText() string { return "" }

// ExpectTextArgs is text that must be present or absent.
type ExpectTextArgs struct {
	Query
	Not    bool `json:"not" help:"the text must be absent"`
	New    bool `json:"new" help:"only text drawn since the last input counts"`
	Stream bool `json:"stream" help:"search all output since the last match, even text that was erased"`
	Count  *int `json:"count" conflicts:"not" help:"there must be exactly this many matches"`
	Hold
	Wait
}

// CleanArgs holds the durations of ExpectClean.
type CleanArgs struct {
	Hold
	Wait
}

// ExitCodeArgs is an exit code.
type ExitCodeArgs struct {
	Code int `json:"code" arg:"required" min:"-2147483648" max:"4294967295" help:"the exit code; 128+N for termination by signal N"`
	Hold
	Wait
}

// OutputArgs is text that output must contain.
type OutputArgs struct {
	Text  string `json:"text" arg:"required" help:"the text to look for"`
	Regex bool   `json:"regex" help:"the text is a regular expression"`
	Not   bool   `json:"not" help:"the text must not match"`
	Hold
	Wait
}

// TitleArgs is text that the title must contain.
type TitleArgs struct {
	OutputArgs
}

// SnapshotArgs names a snapshot and what it holds.
type SnapshotArgs struct {
	Name string `json:"name" arg:"required" help:"the snapshot's name"`
	UpdateOptions
	Styles        bool   `json:"styles" conflicts:"include-style" help:"also store colours, attributes and links, as tags in the text"`
	IncludeColors bool   `json:"include_colors" help:"also store colours and attributes as JSON, in Microsoft's format"`
	IncludeStyle  bool   `json:"include_style" help:"like --include-colors, with underline colours and links"`
	IncludeTitle  bool   `json:"include_title" help:"include the window title"`
	AllowBlank    bool   `json:"allow_blank" help:"write the snapshot even if the screen is blank"`
	Cwd           string `json:"cwd" min:"1" help:"the directory that holds __snapshots__, if not the caller's"`
	MaskOptions
	Hold
	Wait
}

// UpdateOptions makes a snapshot assertion write its snapshot.
type UpdateOptions struct {
	Update      bool  `json:"update" flag:"update,u" help:"write the snapshot, once its content is idle"`
	UpdateSince int64 `json:"update_since" flag:"-" help:"when the test run started, in Unix milliseconds; a snapshot taken since then may not change again"`
}

// SnapshotResult is the snapshot's status: passed, written or updated.
type SnapshotResult struct {
	Status string `json:"status"`
	Warnings
}

// GetStatus returns the snapshot's status.
func (r SnapshotResult) GetStatus() string { return r.Status }

// BellArgs is a number of bells.
type BellArgs struct {
	Count int64 `json:"count" arg:"required" min:"1" help:"the minimum number of bells"`
	Hold
	Wait
}

// ModeArgs is a mode and its setting.
type ModeArgs struct {
	Name string `json:"name" arg:"required" enum:"alternate_screen,application_cursor_keys,application_keypad,bracketed_paste,color_scheme_updates,cursor_visible,focus_events,in_band_resize,insert,origin,wraparound" help:"the mode"`
	Off  bool   `json:"off" help:"it must be off"`
	Hold
	Wait
}

// CursorArgs holds the properties to check.
type CursorArgs struct {
	Visible bool   `json:"visible" conflicts:"hidden" help:"the cursor is visible"`
	Hidden  bool   `json:"hidden" help:"the cursor is hidden"`
	Shape   string `json:"shape" enum:"block,underline,bar" help:"the cursor's shape"`
	X       *int   `json:"x" max:"65535" help:"the cursor's column"`
	Y       *int   `json:"y" max:"65535" help:"the cursor's row"`
	Hold
	Wait
}

// ColorsArgs holds the colours to check.
type ColorsArgs struct {
	Foreground string   `json:"foreground" min:"1" help:"the default foreground"`
	Background string   `json:"background" min:"1" help:"the default background"`
	Cursor     string   `json:"cursor" min:"1" help:"the cursor's colour"`
	Palette    []string `json:"palette" help:"a slot's colour, as N=COLOR"`
	Hold
	Wait
}
