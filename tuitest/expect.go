package tuitest

import (
	"context"

	"tuitest.example/tui-test/protocol"
)

// WaitCommand waits until the submitted command has finished.
func (t *Terminal) WaitCommand(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.WaitCommand, protocol.Wait{}, opts...)
}

// WaitInput waits until the program has reacted to the last input.
func (t *Terminal) WaitInput(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.WaitInput, protocol.Wait{}, opts...)
}

// WaitIdle waits until the screen has stopped changing. It takes [Mask] and [Region].
func (t *Terminal) WaitIdle(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.WaitIdle, protocol.IdleArgs{}, opts...)
}

// WaitExit waits until the child has exited.
func (t *Terminal) WaitExit(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.WaitExit, protocol.Wait{}, opts...)
}

// WaitReady waits until the shell shows a prompt.
func (t *Terminal) WaitReady(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.WaitReady, protocol.Wait{}, opts...)
}

// WaitBell waits for a bell rung since the last input.
func (t *Terminal) WaitBell(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.WaitBell, protocol.Wait{}, opts...)
}

// Expect waits until text is on the screen. It takes [Regex], [Not], [New],
// [Count], [Stream], and the options of [Terminal.GetByText].
func (t *Terminal) Expect(ctx context.Context, text string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectText, protocol.ExpectTextArgs{Text: text}, opts...)
}

// ExpectOutput waits until the last command's output contains text. It takes [Regex] and [Not].
func (t *Terminal) ExpectOutput(ctx context.Context, text string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectOutput, protocol.OutputArgs{Text: text}, opts...)
}

// ExpectExitCode waits until the last command, or the child, ends, and checks its code.
func (t *Terminal) ExpectExitCode(ctx context.Context, code int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectExitCode, protocol.ExitCodeArgs{Code: code}, opts...)
}

// ExpectTitle waits until the window title contains text. It takes [Regex] and [Not].
func (t *Terminal) ExpectTitle(ctx context.Context, text string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectTitle, protocol.TitleArgs{Text: text}, opts...)
}

// ExpectBellCount waits until at least this number of bells have rung.
func (t *Terminal) ExpectBellCount(ctx context.Context, count int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectBell, protocol.BellArgs{Count: int64(count)}, opts...)
}

// ExpectMode waits until a mode, such as "alternate_screen", is on or off.
func (t *Terminal) ExpectMode(ctx context.Context, name string, on bool, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectMode, protocol.ModeArgs{Name: name, Off: !on}, opts...)
}

// ExpectProgress waits until the program reports this percentage with OSC 9;4.
// With("state", "error") also checks the indicator's state.
func (t *Terminal) ExpectProgress(ctx context.Context, percent int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectProgress, protocol.ProgressArgs{Percent: &percent}, opts...)
}

// ExpectCursor waits until the cursor is at a cell.
func (t *Terminal) ExpectCursor(ctx context.Context, x, y int, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectCursor, protocol.CursorArgs{X: &x, Y: &y}, opts...)
}

// ExpectClean waits until the program ends, and checks that it left the terminal
// as it found it.
func (t *Terminal) ExpectClean(ctx context.Context, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectClean, protocol.CleanArgs{}, opts...)
}

// ExpectSnapshot waits until the screen equals __snapshots__/NAME.snap. It takes
// [Styles], [Pane], [Region], [Mask], [MaskPane], [MaskRegion], [IncludeStyle],
// [IncludeTitle] and [Update]. TUI_TEST_UPDATE=1 turns on [UpdateOnce].
func (t *Terminal) ExpectSnapshot(ctx context.Context, name string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectSnapshot, protocol.SnapshotArgs{Name: name, UpdateOptions: getUpdateOptions()}, opts...)
}

// WaitClipboard waits until the clipboard contains text or, given "", until it
// changes. It takes [Regex].
func (t *Terminal) WaitClipboard(ctx context.Context, text string, opts ...Option) error {
	var args protocol.ClipboardArgs
	if text != "" {
		args.Text = &text
	}
	return callWithoutResult(ctx, t, protocol.WaitClipboard, args, opts...)
}
