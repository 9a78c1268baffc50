package protocol

import "fmt"

// Operations that read the screen and the session.
var (
	GetState = declare[None, State](Spec{Name: "state", Group: GroupInspect, ReadOnly: true,
		Help: "Show the screen, the cursor, the last command and what the program is doing"})
	GetText = declare[TextArgs, Text](Spec{Name: "text", Group: GroupInspect, ReadOnly: true,
		Help: "Print the screen"})
	Read = declare[Filter, UnreadOutput](Spec{Name: "read", Group: GroupInspect,
		Help: "Print the output since the last read"})
	FindText = declare[Query, Matches](Spec{Name: "find.text", Group: GroupInspect, ReadOnly: true,
		Help: "List the matches now on the screen"})
	FindQuery = declare[QuerySource, Matches](Spec{Name: "find.query", Group: GroupInspect, Local: true, ReadOnly: true,
		Help: "Like find text, with a JSON query"})
	ResolveText = declare[Query, Matches](Spec{Name: "resolve.text", Group: GroupInspect,
		Help: "List the only match now on the screen; none or several is a failure"})
	ResolveQuery = declare[QuerySource, Matches](Spec{Name: "resolve.query", Group: GroupInspect, Local: true,
		Help: "Like resolve text, with a JSON query"})
	GetPackedScreen = declare[PackedScreenArgs, PackedScreen](Spec{Name: "packed-screen", Group: GroupInspect, ReadOnly: true,
		Help: "Print the size, and every row with its padding"})
	HighlightText = declare[HighlightArgs, Matches](Spec{Name: "highlight.text", Group: GroupInspect, Timeout: TimeoutText,
		Help: "Mark matches in images and the monitor, until the next output"})
	HighlightQuery = declare[HighlightQueryArgs, Matches](Spec{Name: "highlight.query", Group: GroupInspect, Local: true, Timeout: TimeoutText,
		Help: "Like highlight text, with a JSON query"})
	GetCells = declare[CellsArgs, Cells](Spec{Name: "cells", Group: GroupInspect, ReadOnly: true,
		Help: "Show the character and style of each cell in a rectangle"})
	Scroll = declare[ScrollArgs, None](Spec{Name: "scroll", Group: GroupInspect,
		Help: "Scroll the viewport through the scrollback, without sending input"})
	GetJournal = declare[None, Journal](Spec{Name: "journal", Group: GroupInspect, ReadOnly: true,
		Help: "List the session's steps and their results"})

	GetCommand    = declareGetter[None, *string]("command", "The last command line")
	GetOutput     = declareGetter[Filter, *string]("output", "The last command's output")
	GetExitCode   = declareGetter[None, *int]("exit-code", "The last command's exit code, or the child's once it has exited")
	GetCwd        = declareGetter[None, *string]("cwd", "The shell's directory")
	GetCursor     = declareGetter[None, Cursor]("cursor", "The cursor")
	GetSize       = declareGetter[None, Size]("size", "The terminal's size")
	GetTitle      = declareGetter[None, *string]("title", "The window title")
	GetBells      = declareGetter[None, uint64]("bells", "How many bells have rung")
	GetBellEvents = declareGetter[None, []BellEvent]("bell-events", "When the latest bells rang")
	GetViewport   = declareGetter[None, Viewport]("viewport", "The viewport's scrollback offset")
	GetClipboard  = declareGetter[None, string]("clipboard", "What the program copied with OSC 52")

	GetModes = declare[None, ModesResult](Spec{Name: "get.modes", Group: GroupInspect, ReadOnly: true,
		Help: "The terminal's modes"})
	GetColors = declare[None, ColorsResult](Spec{Name: "get.colors", Group: GroupInspect, ReadOnly: true,
		Help: "The default colours, and palette slots that the program changed"})
)

func declareGetter[A, T any](field, help string) Op[A, Value[T]] {
	return declare[A, Value[T]](Spec{Name: "get." + field, Help: help, Group: GroupInspect, ReadOnly: true})
}

// Value is one field of the session.
type Value[T any] struct {
	OmittedCounts
	Value T `json:"value"`
}

// State is a summary of the session.
type State struct {
	Backend      string   `json:"backend"`
	BellCount    uint64   `json:"bell_count"`
	Colors       Colors   `json:"colors"`
	Cols         int      `json:"cols"`
	Cursor       Cursor   `json:"cursor"`
	Cwd          *string  `json:"cwd"`
	ExitSignal   *string  `json:"exit_signal"`
	Exited       *int     `json:"exited"`
	LastCommand  *string  `json:"last_command"`
	LastExit     *int     `json:"last_exit"`
	Modes        Modes    `json:"modes"`
	MouseMode    string   `json:"mouse_mode"`
	Program      Program  `json:"program"`
	Ready        bool     `json:"ready"`
	Rows         int      `json:"rows"`
	SessionShell *string  `json:"session_shell"`
	Text         string   `json:"text"`
	Timeouts     Timeouts `json:"timeouts"`
	Title        *string  `json:"title"`
	Tracking     string   `json:"tracking"` // of commands: active, lapsed or none
}

// Cursor is the cursor's position and appearance.
type Cursor struct {
	Color   string `json:"color"`
	Shape   string `json:"shape"`
	Visible bool   `json:"visible"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
}

// Size is a terminal's size in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// Modes holds each mode that `expect mode` accepts, by name. color_scheme_updates
// and in_band_resize are present only while they are on.
type Modes map[string]bool

// Colors are the current colours, as #rrggbb.
type Colors struct {
	Background string            `json:"background"`
	Cursor     string            `json:"cursor"`
	Foreground string            `json:"foreground"`
	Palette    map[string]string `json:"palette"`
}

// ModesResult is the result of get.modes.
type ModesResult struct {
	Modes Modes `json:"modes"`
}

// ColorsResult is the result of get.colors.
type ColorsResult struct {
	Colors Colors `json:"colors"`
}

// BellEvent is one bell.
type BellEvent struct {
	ElapsedMS int64  `json:"elapsed_ms"`
	Sequence  uint64 `json:"sequence"`
}

// Viewport is the viewport's position in the scrollback.
type Viewport struct {
	History int `json:"history"`
	Offset  int `json:"offset"`
}

// TextArgs selects the text to print and its format.
type TextArgs struct {
	Full   bool   `json:"full" help:"include the scrollback"`
	Styles bool   `json:"styles" help:"show colours and attributes as tags in the text"`
	Since  string `json:"-" flag:"since" conflicts:"full" help:"only what has changed since this revision; 'last' is the last one shown"`
	RegionOptions
}

// Text is a screen as text.
type Text struct {
	Text string `json:"text"`
}

// PackedScreenArgs selects the rows of a PackedScreen.
type PackedScreenArgs struct {
	Full bool `json:"full" help:"include the scrollback"`
}

// PackedScreen is rows of text, each padded to Cols cells, joined by newlines.
type PackedScreen struct {
	Cols int    `json:"cols"`
	Rows int    `json:"rows"`
	Text string `json:"text"`
}

// FormatText implements TextFormatter.
func (p PackedScreen) FormatText() string {
	return fmt.Sprintf("cols: %d\nrows: %d\n%s", p.Cols, p.Rows, p.Text)
}

// UnreadOutput is output that had not been read.
type UnreadOutput struct {
	OmittedCounts
	Text string `json:"text"`
}

// FormatText implements TextFormatter.
func (u UnreadOutput) FormatText() string { return u.Text }

// HighlightArgs is text to mark.
type HighlightArgs struct {
	Query
	Wait
}

// Matches lists the matches of a query.
type Matches struct {
	Matches []Match `json:"matches"`
}

// CellsArgs is a rectangle.
type CellsArgs struct {
	Point
	W int `json:"w" arg:"optional" default:"1" max:"65535" help:"width"`
	H int `json:"h" arg:"optional" default:"1" max:"65535" help:"height"`
}

// Cells lists cells row by row.
type Cells struct {
	Cells []Cell `json:"cells"`
}

// Cell is one cell. A colour is "default", a palette index, or "#rrggbb".
type Cell struct {
	Bg             any    `json:"bg"`
	Blink          bool   `json:"blink"`
	Bold           bool   `json:"bold"`
	Char           string `json:"char"`
	Dim            bool   `json:"dim"`
	Fg             any    `json:"fg"`
	Inverse        bool   `json:"inverse"`
	Invisible      bool   `json:"invisible"`
	Italic         bool   `json:"italic"`
	Link           string `json:"link"`
	LinkID         string `json:"link_id"`
	Strike         bool   `json:"strike"`
	Underline      bool   `json:"underline"`
	UnderlineColor any    `json:"underline_color"`
	UnderlineStyle string `json:"underline_style"`
	X              int    `json:"x"`
	Y              int    `json:"y"`
}

// ScrollArgs moves the viewport.
type ScrollArgs struct {
	Direction string `json:"direction" arg:"required" enum:"up,down,top,bottom" help:"the direction"`
	Lines     *int   `json:"lines" arg:"optional" default:"1" max:"2147483647" help:"the number of rows"`
}

// Journal is the session's latest steps, oldest first.
type Journal struct {
	Dropped int    `json:"dropped"`
	Steps   []Step `json:"steps"`
}

// Step is one action or assertion. Times are relative to the spawn.
type Step struct {
	Args      map[string]any `json:"args"`
	EndMS     float64        `json:"end_ms"`
	Error     string         `json:"error,omitempty"`
	Operation string         `json:"operation"`
	StartMS   float64        `json:"start_ms"`
}
