// Package inspect handles the operations that read a session. Everything that
// it returns is masked.
package inspect

import (
	"strconv"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// GetState handles protocol.GetState.
func GetState(s *session.Session, _ *session.Call, _ *protocol.None) (protocol.State, error) {
	screen := s.Emulator.State()
	state := protocol.State{
		Backend: s.Plan.GetBackend(), BellCount: screen.Bells, Colors: getColors(s), Cols: screen.Cols, Rows: screen.Rows,
		Cursor: GetCursor(s), Cwd: GetCwd(s), Exited: s.ExitCode(), LastCommand: GetCommand(s), LastExit: s.Prompt.GetLastExitCode(s),
		Modes: locator.ListModes(s.Emulator), MouseMode: [...]string{"none", "click", "click", "drag", "motion"}[screen.Modes.Mouse],
		Program: s.GetProgram(), Ready: s.IsReady(), SessionShell: s.Plan.GetNamedShell(),
		Text: locator.Text(s.GetView(false), false), Timeouts: s.Plan.Timeouts, Title: GetTitle(s), Tracking: getTracking(s),
	}
	if status := s.ExitStatus(); status != nil {
		state.ExitSignal = nilIfEmpty(status.Signal)
	}
	return state, nil
}

func nilIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func getTracking(s *session.Session) string {
	switch {
	case s.Prompt.Phase == shellinteg.Unmarked:
		return "none"
	case s.FindUntrackedShell() != "":
		return "lapsed"
	}
	return "active"
}

// GetTitle returns the window title, or nil.
func GetTitle(s *session.Session) *string {
	return nilIfEmpty(s.Secrets.Declared.String(s.Emulator.State().Title))
}

// GetCwd returns the shell's directory, or nil.
func GetCwd(s *session.Session) *string { return nilIfEmpty(s.Secrets.Declared.String(s.Prompt.Cwd)) }

// GetCommand returns the running or last command, or nil.
func GetCommand(s *session.Session) *string {
	if s.Prompt.Command == nil {
		return nil
	}
	return new(s.Secrets.Declared.String(*s.Prompt.Command))
}

// GetCursor returns the cursor.
func GetCursor(s *session.Session) protocol.Cursor { return locator.DescribeCursor(s.Emulator) }

// GetModes handles protocol.GetModes.
func GetModes(s *session.Session, _ *session.Call, _ *protocol.None) (protocol.ModesResult, error) {
	return protocol.ModesResult{Modes: locator.ListModes(s.Emulator)}, nil
}

// GetProgress returns the progress indicator.
func GetProgress(s *session.Session) protocol.ProgressIndicator {
	progress := s.Emulator.State().Progress
	return protocol.ProgressIndicator{State: progress.State.String(), Percent: progress.Percent}
}

// GetSize returns the terminal's size.
func GetSize(s *session.Session) protocol.Size {
	state := s.Emulator.State()
	return protocol.Size{Cols: state.Cols, Rows: state.Rows}
}

// GetBellCount returns how many bells have rung.
func GetBellCount(s *session.Session) uint64 { return s.Bells.Count }

// GetBellEvents returns the latest bells.
func GetBellEvents(s *session.Session) []protocol.BellEvent { return s.Bells.GetEvents() }

// GetClipboard returns the clipboard, and marks it as seen for `wait clipboard`.
func GetClipboard(s *session.Session) string {
	state := s.Emulator.State()
	s.SeenClipboardWrites = state.ClipboardWrites
	return s.Secrets.Declared.String(state.Clipboard)
}

// GetColors handles protocol.GetColors.
func GetColors(s *session.Session, _ *session.Call, _ *protocol.None) (protocol.ColorsResult, error) {
	return protocol.ColorsResult{Colors: getColors(s)}, nil
}

// getColors returns the default colours, and the palette slots that the program changed.
func getColors(s *session.Session) protocol.Colors {
	p := s.Emulator.Palette()
	changed := map[string]string{}
	for index, rgb := range p.Slots {
		if rgb != s.Plan.Palette.Slots[index] {
			changed[strconv.Itoa(index)] = rgb.String()
		}
	}
	return protocol.Colors{Background: p.Background.String(), Cursor: p.Cursor.String(), Foreground: p.Foreground.String(), Palette: changed}
}

// GetViewport returns the position of the view in the history.
func GetViewport(s *session.Session) protocol.Viewport {
	return protocol.Viewport{History: s.Emulator.State().History, Offset: s.GetViewOffset()}
}

// Scroll handles protocol.Scroll.
func Scroll(s *session.Session, _ *session.Call, args *protocol.ScrollArgs) error {
	offset := 0
	switch args.Direction {
	case "up":
		offset = s.GetViewOffset() + *args.Lines
	case "down":
		offset = s.GetViewOffset() - *args.Lines
	case "top":
		offset = s.Emulator.State().History
	}
	s.SetViewOffset(offset)
	return nil
}
