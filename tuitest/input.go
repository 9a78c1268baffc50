package tuitest

import (
	"context"
	"unicode/utf8"

	"tuitest.example/tui-test/protocol"
)

// ExecResult is a command's output and exit code.
type ExecResult = protocol.ExecResult

// Type types text key by key, without Enter. It takes [Delay] and [Secret].
func (t *Terminal) Type(ctx context.Context, text string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.Type, protocol.TypeArgs{Text: text, TextSource: newTextSource(text)}, opts...)
}

// Submit is Type, then Enter.
func (t *Terminal) Submit(ctx context.Context, text string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.Submit, protocol.TypeArgs{Text: text, TextSource: newTextSource(text)}, opts...)
}

// Paste pastes text, bracketed if the program asked for that. It takes [Secret].
func (t *Terminal) Paste(ctx context.Context, text string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.Paste, protocol.PasteArgs{Text: text, TextSource: newTextSource(text)}, opts...)
}

// Write writes bytes to the terminal as they are. It takes [Secret].
func (t *Terminal) Write(ctx context.Context, data string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.Write, protocol.WriteArgs{Data: data, TextSource: newTextSource(data)}, opts...)
}

// Exec runs a command at the prompt and waits for it. It takes [Check] and [Timeout].
func (t *Terminal) Exec(ctx context.Context, command string, opts ...Option) (ExecResult, error) {
	return Call(ctx, t, protocol.Exec, protocol.ExecArgs{Command: command, Filter: newUnlimitedFilter()}, opts...)
}

// Press presses and releases keys, such as "Enter", "Ctrl+C" or "F5".
func (t *Terminal) Press(ctx context.Context, keys ...string) error {
	return callWithoutResult(ctx, t, protocol.KeyPress, protocol.KeyArgs{Keys: keys})
}

// KeyDown presses keys without releasing them.
func (t *Terminal) KeyDown(ctx context.Context, keys ...string) error {
	return callWithoutResult(ctx, t, protocol.KeyDown, protocol.KeyArgs{Keys: keys})
}

// KeyRepeat repeats keys, as when they are held.
func (t *Terminal) KeyRepeat(ctx context.Context, keys ...string) error {
	return callWithoutResult(ctx, t, protocol.KeyRepeat, protocol.KeyArgs{Keys: keys})
}

// KeyUp releases keys.
func (t *Terminal) KeyUp(ctx context.Context, keys ...string) error {
	return callWithoutResult(ctx, t, protocol.KeyUp, protocol.KeyArgs{Keys: keys})
}

// Click clicks a cell. It takes [Button], [Clicks], [Alt], [Ctrl] and [Shift].
func (t *Terminal) Click(ctx context.Context, x, y int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.MouseClick, protocol.MouseClickArgs{X: x, Y: y}, opts...)
}

// MouseMove moves the pointer.
func (t *Terminal) MouseMove(ctx context.Context, x, y int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.MouseMove, protocol.MouseMoveArgs{X: x, Y: y}, opts...)
}

// MouseDown presses a [Button].
func (t *Terminal) MouseDown(ctx context.Context, x, y int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.MouseDown, protocol.MouseButtonArgs{X: x, Y: y}, opts...)
}

// MouseUp releases a [Button].
func (t *Terminal) MouseUp(ctx context.Context, x, y int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.MouseUp, protocol.MouseButtonArgs{X: x, Y: y}, opts...)
}

// Drag presses a [Button] at one cell and releases it at another.
func (t *Terminal) Drag(ctx context.Context, x1, y1, x2, y2 int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.MouseDrag, protocol.MouseDragArgs{X1: x1, Y1: y1, X2: x2, Y2: y2}, opts...)
}

// Wheel turns the wheel over a cell: "up", "down", "left" or "right".
func (t *Terminal) Wheel(ctx context.Context, x, y int, direction string, notches int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.MouseScroll, protocol.MouseScrollArgs{X: x, Y: y, Direction: direction, Amount: notches}, opts...)
}

// Resize changes the terminal's size.
func (t *Terminal) Resize(ctx context.Context, cols, rows int) error {
	return callWithoutResult(ctx, t, protocol.Resize, protocol.ResizeArgs{Cols: cols, Rows: rows})
}

// Signal sends "INT" to the foreground job, or another signal, such as "TERM", to the child.
func (t *Terminal) Signal(ctx context.Context, name string) error {
	return callWithoutResult(ctx, t, protocol.Signal, protocol.SignalArgs{Name: name})
}

// Kill kills the child. Its screen stays readable.
func (t *Terminal) Kill(ctx context.Context) error {
	return callWithoutResult(ctx, t, protocol.Kill, protocol.None{})
}

// Focus tells the program that the terminal gained or lost focus.
func (t *Terminal) Focus(ctx context.Context, gained bool) error {
	args := protocol.FocusArgs{Direction: "out"}
	if gained {
		args.Direction = "in"
	}
	return callWithoutResult(ctx, t, protocol.Focus, args)
}

// SetColorScheme switches the terminal to "light" or "dark" colours.
func (t *Terminal) SetColorScheme(ctx context.Context, scheme string) error {
	return callWithoutResult(ctx, t, protocol.SetColorScheme, protocol.ColorSchemeArgs{Scheme: scheme})
}

// newTextSource sends text as bytes if JSON would corrupt it.
func newTextSource(text string) protocol.TextSource {
	if utf8.ValidString(text) {
		return protocol.TextSource{}
	}
	return protocol.TextSource{Bytes: []byte(text)}
}

// newUnlimitedFilter removes the default limit on output, which is meant for users and agents.
func newUnlimitedFilter() protocol.Filter { return protocol.Filter{MaxBytes: new(0)} }
