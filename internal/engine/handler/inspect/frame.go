package inspect

import (
	"errors"
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// frameResendInterval is how long a viewer waits before it gets the same frame again.
const frameResendInterval = time.Hour

// GetNextFrame handles protocol.NextFrame. It holds the mutex only to copy cells, so that a viewer costs the
// session the same however slow it is.
func GetNextFrame(s *session.Session, c *session.Call, args *protocol.FrameArgs) (protocol.Frame, error) {
	err := s.WaitUntil(c, frameResendInterval, func(o *probe.Observation) (bool, error) {
		o.Reached(o.Now.Add(frameResendInterval)) // the view can change after the child has exited
		return s.GetRevisionID() != args.Since, nil
	})
	if err != nil && !errors.Is(err, terminal.ErrTimedOut) {
		return protocol.Frame{}, err
	}
	screen := s.GetView(false)
	state, palette := screen.State(), *screen.Palette()
	cols, rows := min(args.Cols, state.Cols), min(args.Rows, state.Rows)
	frame := protocol.Frame{
		Cursor: locator.DescribeCursor(screen), Exited: s.ExitCode(), Input: convertInputModes(state.Modes), Program: s.GetChildName(),
		Revision: s.GetRevisionID(), Size: protocol.Size{Cols: state.Cols, Rows: state.Rows}, Left: args.Left, Top: args.Top,
	}
	if cursor := state.Cursor; cursor.Visible {
		frame.Left = min(max(frame.Left, cursor.X-cols+1), cursor.X)
		frame.Top = min(max(frame.Top, cursor.Y-rows+1), cursor.Y)
	}
	frame.Left, frame.Top = min(frame.Left, state.Cols-cols), min(frame.Top, state.Rows-rows)

	cells := make([]emulator.Cell, 0, rows*state.Cols)
	for y := range rows {
		cells = screen.AppendCells(cells, frame.Top+y)
	}
	for _, span := range s.Highlights {
		if y := span.Row + s.GetViewOffset() - frame.Top; 0 <= y && y < rows {
			invertCells(cells[y*state.Cols:][span.Start:span.End])
		}
	}
	s.Unlocked(func() {
		if state.Modes.ReverseVideo {
			invertCells(cells)
		}
		resolveChangedColors(cells, &palette)
		for row := range slices.Chunk(cells, state.Cols) {
			frame.Lines = append(frame.Lines, string(emulator.AppendRow(nil, emulator.TrimBlanks(row[frame.Left:][:cols]), 1)))
		}
	})
	return frame, nil
}

func convertInputModes(m emulator.Modes) protocol.InputModes {
	return protocol.InputModes{
		ApplicationCursorKeys: m.ApplicationCursorKeys, ApplicationKeypad: m.ApplicationKeypad,
		BracketedPaste: m.BracketedPaste, FocusEvents: m.FocusEvents,
		KittyFlags: m.KittyFlags, ModifyOtherKeys: m.ModifyOtherKeys,
		Mouse: m.Mouse.Number(), MouseEncoding: m.MouseEncoding.Number(),
	}
}

func invertCells(cells []emulator.Cell) {
	for i := range cells {
		cells[i].Attrs ^= emulator.Inverse
	}
}

// resolveChangedColors converts the colours that a profile or the program set to RGB. The others
// use the theme of the viewer's terminal.
func resolveChangedColors(cells []emulator.Cell, palette *emulator.Palette) {
	defaults := emulator.DefaultPalette()
	isThemed := palette.Foreground != defaults.Foreground || palette.Background != defaults.Background
	resolve := func(c *emulator.Color, fallback emulator.RGB) {
		if n, indexed := c.Index(); indexed && palette.Slots[n] != defaults.Slots[n] || *c == 0 && isThemed {
			*c = emulator.TrueColor(palette.Resolve(*c, fallback))
		}
	}
	for i := range cells {
		resolve(&cells[i].Fg, palette.Foreground)
		resolve(&cells[i].Bg, palette.Background)
		if cells[i].UnderlineColor != 0 {
			resolve(&cells[i].UnderlineColor, palette.Foreground)
		}
	}
}
