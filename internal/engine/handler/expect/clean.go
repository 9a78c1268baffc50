package expect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

const (
	// descendantExitTimeout bounds the wait for signalled processes to exit.
	descendantExitTimeout = 250 * time.Millisecond

	echoOffProblem = "echo is off"
)

// Clean handles protocol.ExpectClean.
func Clean(s *session.Session, c *session.Call, _ *protocol.CleanArgs) error {
	if err := s.WaitForExitCode(c, "expect clean"); err != nil {
		return err
	}
	unexpectedCode := s.FindUnexpectedExitCode()
	problems := FindUnrestoredState(s, false)
	if !s.HasExited() && c.Timeout > 0 { // the check types at the prompt, and waits for the echo
		echoes, err := doesPromptEcho(s, c)
		if err != nil {
			return err
		}
		if !echoes {
			problems = append(problems, echoOffProblem)
		}
	}
	if unexpectedCode != nil {
		problems = append(problems, fmt.Sprintf("the exit code is %d; if that is intended, expect it first", *unexpectedCode))
	}
	var survivors []pty.Process
	_, err := s.TryWait(c, descendantExitTimeout, func(o *probe.Observation) bool {
		o.Poll()
		survivors = s.Child.Descendants()
		return len(survivors) == 0
	})
	for _, p := range survivors {
		problems = append(problems, fmt.Sprintf("%s (pid %d) is still running", p.Name, p.PID))
	}
	if err != nil || len(problems) == 0 {
		return err
	}
	return s.Fail(c, session.Failure{
		Reason: protocol.ReasonMismatch, Summary: "the terminal was not left clean", Body: "- " + strings.Join(problems, "\n- "),
		Comparison: &protocol.Comparison{Kind: "clean", Actual: strings.Join(problems, "\n")},
	})
}

// FindUnrestoredState describes what the exited child, or else the last command, left changed in the terminal.
func FindUnrestoredState(s *session.Session, ignoreMargins bool) []string {
	before, after := s.Prompt.StateBeforeCommand, s.Prompt.StateAfterCommand
	drawingBefore, drawingAfter := s.Prompt.DrawingBeforeCommand, s.Prompt.DrawingAfterCommand
	var line pty.Line // a shell's line editor has its own settings
	if s.HasExited() {
		before, after = emulator.State{Cursor: emulator.Cursor{Visible: true}, Modes: emulator.Modes{Wraparound: true}}, s.Emulator.State()
		drawingBefore, drawingAfter, line = emulator.DrawingState{}, s.Emulator.DrawingState(), s.Line()
	}
	if ignoreMargins {
		drawingAfter.Margins = drawingBefore.Margins
	}
	return slices.Concat(findUnrestoredModes(before, after), findUnrestoredDrawingState(drawingBefore, drawingAfter), findUnrestoredLineSettings(line))
}

func findUnrestoredModes(before, after emulator.State) (problems []string) {
	a, b := before.Modes, after.Modes
	for _, mode := range []struct {
		before, after bool
		problem       string
	}{
		{a.AlternateScreen, b.AlternateScreen, "the alternate screen is showing"},
		{!before.Cursor.Visible, !after.Cursor.Visible, "the cursor is hidden"},
		{a.Mouse != emulator.MouseOff, b.Mouse != emulator.MouseOff, "mouse reporting is on"},
		{a.BracketedPaste, b.BracketedPaste, "bracketed paste is on"},
		{a.FocusEvents, b.FocusEvents, "focus reporting is on"},
		{a.KittyFlags != 0, b.KittyFlags != 0, "kitty keyboard flags are on"},
		{a.ModifyOtherKeys != 0, b.ModifyOtherKeys != 0, "modifyOtherKeys is on"},
		{!a.Wraparound, !b.Wraparound, "line wrapping is off"},
		{a.Insert, b.Insert, "insert mode is on"},
		{a.Origin, b.Origin, "origin mode is on"},
		{a.ReverseVideo, b.ReverseVideo, "reverse video is on"},
		{a.ColorSchemeUpdates, b.ColorSchemeUpdates, "colour scheme notifications (mode 2031) are on"},
		{a.InBandResize, b.InBandResize, "in-band resize (mode 2048) is on"},
		{before.Progress.State != emulator.ProgressNone, after.Progress.State != emulator.ProgressNone, "the progress indicator is showing"},
	} {
		if mode.after && !mode.before {
			problems = append(problems, mode.problem)
		}
	}
	return problems
}

func findUnrestoredDrawingState(before, after emulator.DrawingState) (problems []string) {
	previous := describeDrawingState(before)
	return slices.DeleteFunc(describeDrawingState(after), func(problem string) bool { return slices.Contains(previous, problem) })
}

// describeDrawingState names each setting that differs from a new terminal's.
func describeDrawingState(state emulator.DrawingState) (problems []string) {
	if m := state.Margins; m.Top > 0 || m.Bottom > 0 {
		problems = append(problems, fmt.Sprintf("a scroll region is set (rows excluded: %d above, %d below)", m.Top, m.Bottom))
	}
	if m := state.Margins; m.Left > 0 || m.Right > 0 {
		problems = append(problems, fmt.Sprintf("left and right margins are set (columns excluded: %d left, %d right)", m.Left, m.Right))
	}
	if state.Charset != "" {
		problems = append(problems, "the "+state.Charset+" charset is selected")
	}
	if state.Pen.Link != nil {
		problems = append(problems, "a hyperlink is open")
	}
	if state.Pen.Link = nil; state.Pen != (emulator.Style{}) {
		parameters := strings.TrimSuffix(strings.TrimPrefix(string(emulator.AppendSGR(nil, state.Pen)), "\x1b[0;"), "m")
		problems = append(problems, "a text colour or attribute is set (SGR "+parameters+")")
	}
	for _, name := range state.ChangedColors {
		if name == "palette" {
			problems = append(problems, "the colour palette is changed")
		} else {
			problems = append(problems, "the default "+name+" colour is changed")
		}
	}
	return problems
}

// doesPromptEcho finds out whether a command left echo off. The line editor's own
// settings hide that, so it types a space and erases it. Shells other than bash restore echo.
func doesPromptEcho(s *session.Session, c *session.Call) (bool, error) {
	if s.Plan.Shell != "bash" || !s.IsReady() {
		return true, nil
	}
	var outputOffset int64
	_, err := s.SendInput(c, protocol.TypingOptions{}, func(in *session.InputSender) error {
		outputOffset = s.Transcript.End()
		return in.TypeText(" \x7f")
	})
	if err == nil {
		_, err = s.TryWait(c, c.Timeout, func(*probe.Observation) bool { return s.Prompt.IsPromptCurrent() })
	}
	return s.Transcript.End() > outputOffset, err
}

func findUnrestoredLineSettings(line pty.Line) (problems []string) {
	if line.Known && !line.Echo {
		problems = append(problems, echoOffProblem)
	}
	if line.Raw() {
		problems = append(problems, "the terminal is in raw mode")
	}
	return problems
}
