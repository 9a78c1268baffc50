package tuitest

import (
	"cmp"
	"context"

	"tuitest.example/tui-test/protocol"
)

type (
	// State is a summary of a session.
	State = protocol.State
	// Cell is one character and its style.
	Cell = protocol.Cell
)

// Text is the screen, without trailing blanks. It takes [Full], [Styles], [Region],
// [Pane], [Focused], [Border], [Line] and [Selected].
func (t *Terminal) Text(ctx context.Context, opts ...Option) (string, error) {
	result, err := Call(ctx, t, protocol.GetText, protocol.TextArgs{}, opts...)
	return result.Text, err
}

// State is the screen, the cursor, the modes, the colours, the last command and
// what the program is doing, all at one moment.
func (t *Terminal) State(ctx context.Context) (State, error) {
	return Call(ctx, t, protocol.GetState, protocol.None{})
}

// Cells lists the cells of a rectangle, row by row.
func (t *Terminal) Cells(ctx context.Context, x, y, w, h int) ([]Cell, error) {
	result, err := Call(ctx, t, protocol.GetCells, protocol.CellsArgs{X: x, Y: y, W: w, H: h})
	return result.Cells, err
}

// Command is the last command line, or "".
func (t *Terminal) Command(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.GetCommand, protocol.None{})
	return orZero(result.Value), err
}

// Output is the last command's output.
func (t *Terminal) Output(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.GetOutput, protocol.Filter{})
	return orZero(result.Value), err
}

// ExitCode is the last command's exit code, or the child's once it has exited. It
// is -1 while there is none.
func (t *Terminal) ExitCode(ctx context.Context) (int, error) {
	result, err := Call(ctx, t, protocol.GetExitCode, protocol.None{})
	return *cmp.Or(result.Value, new(-1)), err
}

// Cwd is the shell's directory, or "".
func (t *Terminal) Cwd(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.GetCwd, protocol.None{})
	return orZero(result.Value), err
}

// Title is the window title, or "".
func (t *Terminal) Title(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.GetTitle, protocol.None{})
	return orZero(result.Value), err
}

// Cursor is where the cursor is and how it looks.
func (t *Terminal) Cursor(ctx context.Context) (protocol.Cursor, error) {
	result, err := Call(ctx, t, protocol.GetCursor, protocol.None{})
	return result.Value, err
}

// Modes is whether each terminal mode is on, by name.
func (t *Terminal) Modes(ctx context.Context) (protocol.Modes, error) {
	result, err := Call(ctx, t, protocol.GetModes, protocol.None{})
	return result.Modes, err
}

// Colors is the default colours, and the palette slots that the program changed.
func (t *Terminal) Colors(ctx context.Context) (protocol.Colors, error) {
	result, err := Call(ctx, t, protocol.GetColors, protocol.None{})
	return result.Colors, err
}

// PackedScreen is every row with its padding. It takes [Full].
func (t *Terminal) PackedScreen(ctx context.Context, opts ...Option) (protocol.PackedScreen, error) {
	return Call(ctx, t, protocol.GetPackedScreen, protocol.PackedScreenArgs{}, opts...)
}

// Size is the terminal's size in cells.
func (t *Terminal) Size(ctx context.Context) (protocol.Size, error) {
	result, err := Call(ctx, t, protocol.GetSize, protocol.None{})
	return result.Value, err
}

// Clipboard is what the program last copied with OSC 52.
func (t *Terminal) Clipboard(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.GetClipboard, protocol.None{})
	return result.Value, err
}

// BellCount is how many bells have rung.
func (t *Terminal) BellCount(ctx context.Context) (int, error) {
	result, err := Call(ctx, t, protocol.GetBells, protocol.None{})
	return int(result.Value), err
}

// BellEvents says when the latest bells rang.
func (t *Terminal) BellEvents(ctx context.Context) ([]protocol.BellEvent, error) {
	result, err := Call(ctx, t, protocol.GetBellEvents, protocol.None{})
	return result.Value, err
}

// Viewport says how far the view is scrolled back.
func (t *Terminal) Viewport(ctx context.Context) (protocol.Viewport, error) {
	result, err := Call(ctx, t, protocol.GetViewport, protocol.None{})
	return result.Value, err
}

// ScrollToTop moves the view to the oldest line.
func (t *Terminal) ScrollToTop(ctx context.Context) error {
	return callWithoutResult(ctx, t, protocol.Scroll, protocol.ScrollArgs{Direction: "top"})
}

// ScrollToBottom moves the view to the live screen.
func (t *Terminal) ScrollToBottom(ctx context.Context) error {
	return callWithoutResult(ctx, t, protocol.Scroll, protocol.ScrollArgs{Direction: "bottom"})
}

// Scroll moves the view back through the history, or forward if lines is
// negative. The program sees nothing of it.
func (t *Terminal) Scroll(ctx context.Context, lines int) error {
	if lines < 0 {
		return callWithoutResult(ctx, t, protocol.Scroll, protocol.ScrollArgs{Direction: "down", Lines: new(-lines)})
	}
	return callWithoutResult(ctx, t, protocol.Scroll, protocol.ScrollArgs{Direction: "up", Lines: &lines})
}

// Read is the output since the last Read, as text.
func (t *Terminal) Read(ctx context.Context) (string, error) {
	result, err := Call(ctx, t, protocol.Read, newUnlimitedFilter())
	return result.Text, err
}

func orZero(text *string) string { return *cmp.Or(text, new("")) }
