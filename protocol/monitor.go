package protocol

// Operations that let a user watch or control a session.
var (
	Monitor = declare[MonitorArgs, None](Spec{Name: "monitor", Group: GroupRecord, Local: true,
		Help: "Watch the session live in this terminal; q, Esc or Ctrl+C exits"})
	Attach = declare[None, None](Spec{Name: "attach", Group: GroupRecord, Local: true,
		Help: "Control the session with this terminal's keyboard and mouse; Ctrl+] detaches"})
	NextFrame = declare[FrameArgs, Frame](Spec{Name: "monitor.frame", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Wait for the screen to change, and return it as rows of ANSI text"})
)

// MonitorArgs specifies whether the viewer may also type.
type MonitorArgs struct {
	Interactive bool `json:"interactive" help:"forward keys, pastes and the mouse, as attach does"`
}

// FrameArgs holds a viewer's last frame and its window size.
type FrameArgs struct {
	Since string `json:"since" help:"the revision of the last frame; without one there is no wait"`
	Cols  int    `json:"cols" default:"2000" help:"the maximum number of columns"`
	Rows  int    `json:"rows" default:"1000" help:"the maximum number of rows"`
	Left  int    `json:"left" help:"the first column of the last frame"`
	Top   int    `json:"top" help:"the first row of the last frame"`
}

// Frame is the part of the screen around the cursor that fits a viewer's window.
type Frame struct {
	Cursor   Cursor     `json:"cursor"`
	Exited   *int       `json:"exited"`
	Input    InputModes `json:"input"`
	Left     int        `json:"left"`
	Lines    []string   `json:"lines"` // painted from column 1, inside a border
	Program  string     `json:"program"`
	Revision string     `json:"revision"`
	Size     Size       `json:"size"`
	Top      int        `json:"top"`
}

// InputModes are the modes that decide which bytes a terminal sends.
type InputModes struct {
	ApplicationCursorKeys bool  `json:"application_cursor_keys"`
	ApplicationKeypad     bool  `json:"application_keypad"`
	BracketedPaste        bool  `json:"bracketed_paste"`
	FocusEvents           bool  `json:"focus_events"`
	KittyFlags            uint8 `json:"kitty_flags"`
	ModifyOtherKeys       uint8 `json:"modify_other_keys"`
	Mouse                 int   `json:"mouse"`          // the private mode, such as 1002, or 0
	MouseEncoding         int   `json:"mouse_encoding"` // likewise, such as 1006
}
