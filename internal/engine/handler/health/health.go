// Package health handles the operations that check for defects that no program
// should have: a crash, a hang, garbled output, and an unrestored terminal.
package health

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/handler/expect"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// Expect handles protocol.ExpectHealthy.
func Expect(s *session.Session, c *session.Call, args *protocol.HealthArgs) error {
	observation, err := Observe(s, c, &protocol.ObserveArgs{Thorough: true, HealthArgs: *args})
	if observation.Ended {
		s.AcknowledgeExit()
	}
	if defect := observation.Defect; defect != nil {
		return s.Fail(c, session.Failure{
			Reason: protocol.ReasonMismatch, Summary: defect.Summary,
			Comparison: &protocol.Comparison{Kind: "healthy", Expected: "healthy", Actual: string(defect.Kind)},
		})
	}
	return err
}

// Observe handles protocol.Observe.
func Observe(s *session.Session, c *session.Call, args *protocol.ObserveArgs) (protocol.Observation, error) {
	w := &reactionWatcher{session: s, hangTimeout: protocol.Millis(args.HangTimeout), isThorough: args.Thorough, isAfterEscape: args.AfterEscape}
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) { return w.isFinished(o), nil })
	if err != nil && !errors.Is(err, terminal.ErrExited) {
		return protocol.Observation{}, s.Explain(c, err, func() session.Failure {
			return session.Failure{Summary: session.DescribeUnmetCall(c, err, c.Op.Command(), "the program has not finished with the last input")}
		})
	}
	view := s.Secrets.Stored.Moderate().Screen(s.GetUnmaskedView()) // explore stores it
	state, hasExited := view.State(), s.GetExitCodeSinceInput() != nil
	observation := protocol.Observation{
		Cols: state.Cols, Rows: state.Rows, Text: locator.Text(view, false), StyleHash: hashStyles(view), Mouse: state.Modes.Mouse != emulator.MouseOff,
		Ended: hasExited || w.isStopped, Quiescent: w.isQuiescent, CPUMS: w.totalCPUTime.Milliseconds(),
	}
	defects := []*protocol.Defect{findLiveTraceback(s, observation.Text), w.defect, findReplacementCharacter(s, observation.Text)}
	if hasExited {
		defects = []*protocol.Defect{findExitDefect(s)}
	}
	for _, defect := range defects {
		if defect != nil && !slices.Contains(args.Ignore, string(defect.Kind)) {
			observation.Defect = defect
			return observation, nil
		}
	}
	observation.Ended = observation.Ended || w.defect != nil && w.defect.Kind == protocol.DefectHang
	return observation, nil
}

func newDefect(kind protocol.DefectKind, summary string) *protocol.Defect {
	return &protocol.Defect{Kind: kind, Cause: summary, Summary: summary}
}

func findExitDefect(s *session.Session) *protocol.Defect {
	if defect := findFatalCrash(s); defect != nil {
		return defect
	}
	if wasKilled(s) { // it had no chance to restore anything
		return nil
	}
	// Margins that were set for an earlier size are not a defect.
	if problems := expect.FindUnrestoredState(s, s.WasResized()); len(problems) > 0 {
		return newDefect(protocol.DefectUnrestored, "the program exited without restoring the terminal: "+strings.Join(problems, ", "))
	}
	return nil
}

func findReplacementCharacter(s *session.Session, screenText string) *protocol.Defect {
	if !strings.Contains(screenText, string(utf8.RuneError)) || s.HasSentInvalidText() {
		return nil
	}
	return newDefect(protocol.DefectReplacement, "the screen shows U+FFFD, though all input was valid UTF-8")
}

// hashStyles hashes each row's sequence of styles, but not the lengths of their runs.
func hashStyles(screen emulator.Screen) (hash uint32) {
	const multiplier = 16777619 // FNV's prime
	state := screen.State()
	cells := make([]emulator.Cell, 0, state.Cols)
	for y := range state.Rows {
		var previous emulator.Style
		cells = screen.AppendCells(cells[:0], y)
		for x := range cells {
			if style := &cells[x].Style; style.Bg != previous.Bg || style.Fg != previous.Fg || style.Attrs != previous.Attrs {
				for _, value := range [...]uint32{uint32(y), uint32(style.Fg), uint32(style.Bg), uint32(style.Attrs)} {
					hash = (hash ^ value) * multiplier
				}
				previous = *style
			}
		}
	}
	return hash
}
