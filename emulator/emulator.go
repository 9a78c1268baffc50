// Package emulator is the contract between a session and a terminal emulator:
// bytes go in, cells and replies come out. The backends are its subpackages.
//
// An emulator does no I/O, reads no clock, and is not safe for concurrent use.
// Columns (x) and rows (y) count from zero at the live screen's top left.
// History rows are negative: -1 is the newest, -State.History the oldest.
package emulator

// Config is what a terminal starts with, and returns to on a hard reset.
type Config struct {
	Cols, Rows int
	Scrollback int // rows kept beyond the screen
	Palette    Palette
}

// Emulator turns a program's output into a Screen.
//
// While a synchronized frame (mode 2026) is open, output is still interpreted
// and queries are answered, but rows and the cursor read as they were when the
// frame opened.
type Emulator interface {
	Screen

	// Feed interprets output. Where the stream is split makes no difference.
	Feed(p []byte)
	// TakeReplies returns, in order, the replies queued since the last call. They are valid until the next Feed.
	TakeReplies() []byte
	// Resize changes the size and rewraps the main screen and its history.
	// Under mode 2048 it queues a size report.
	Resize(cols, rows int)
	// SetProfile replaces Config.Palette, as a change of theme does. Colours that
	// the program has overridden stay. Under mode 2031 it queues a notification.
	SetProfile(profile Palette)
	// DrawingState returns the settings that would affect the next output.
	DrawingState() DrawingState
	// ReleaseFrame shows an open synchronized frame as it is.
	ReleaseFrame()
	// Snapshot copies the live screen, without history. The copy never
	// changes and any goroutine may read it.
	Snapshot() Screen
	// Close frees what the backend holds.
	Close()
}

// Screen is a terminal's contents, read-only. A row number must lie in
// [-State.History, State.Rows).
type Screen interface {
	State() State
	// Palette holds the colours now showing. Callers must not change it.
	Palette() *Palette
	Row(y int) Row
	// AppendText appends row y as UTF-8: a blank as a space, and nothing for a
	// wide character's second half or a Filler. Trailing blanks are left out
	// unless the row is wrapped.
	AppendText(dst []byte, y int) []byte
	// AppendCells appends exactly State.Cols cells.
	AppendCells(dst []Cell, y int) []Cell
}

// Row identifies a row and the version of its content.
type Row struct {
	// ID stays with the row as it scrolls. A row that scrolls in blank or is
	// wiped by an erase of the display is a new row. IDs are never reused.
	ID uint64
	// Version is the State.Feeds of the last call that may have changed the
	// row's cells. The same ID and Version mean the same cells.
	Version uint64
	// Wrapped means that the row's text goes on in the next row.
	Wrapped bool
	// Narrow means that byte i of AppendText is the cell in column i.
	// It may be false even so.
	Narrow bool
}

// State is everything about a terminal other than its cells and colours.
type State struct {
	Cols, Rows int
	History    int // rows above the screen; none on the alternate screen
	// Scrolled counts the rows that ever left the top of the main screen, so
	// Scrolled+y numbers a line for as long as the size stays the same.
	Scrolled int64
	Feeds    uint64 // calls to Feed, Resize and SetProfile

	Cursor Cursor
	Modes  Modes
	Title  string // empty when unset

	Progress Progress

	Bells           uint64
	Clipboard       string // as set with OSC 52
	ClipboardWrites uint64

	FrameOpen bool   // a synchronized frame is being drawn
	Frames    uint64 // synchronized frames that the program has closed
}

// Cursor is always inside the grid: with a wrap pending it is in the last column.
type Cursor struct {
	X, Y    int
	Visible bool
	Shape   CursorShape
	Blink   bool // DECSCUSR selected a blinking shape
}

// CursorShape is set with DECSCUSR.
type CursorShape uint8

// The cursor's shapes.
const (
	CursorBlock CursorShape = iota
	CursorUnderline
	CursorBar
)

func (s CursorShape) String() string {
	return [...]string{"block", "underline", "bar"}[s]
}

// DrawingState is the state that changes how later output is drawn. The zero
// value is that of a new terminal. Insert and origin mode are in Modes.
type DrawingState struct {
	Margins Margins
	// Charset names a non-ASCII character set in use: "line-drawing" or "British".
	Charset string
	Pen     Style
	// ChangedColors lists the colours that differ from the profile's:
	// "foreground", "background", "cursor" and "palette".
	ChangedColors []string
}

// Margins counts the rows and columns outside the scrolling region on each side.
type Margins struct{ Top, Bottom, Left, Right int }

// Progress is the indicator that a program sets with OSC 9;4.
type Progress struct {
	State   ProgressState
	Percent int
}

// ProgressState is numbered as in OSC 9;4.
type ProgressState uint8

// The states of the progress indicator.
const (
	ProgressNone ProgressState = iota
	ProgressNormal
	ProgressError
	ProgressIndeterminate
	ProgressPaused
)

func (s ProgressState) String() string {
	return [...]string{"none", "normal", "error", "indeterminate", "paused"}[s]
}
