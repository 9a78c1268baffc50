package input

import (
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/search"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// encodingRequestTimeout covers the gap between the writes that enable the mouse and select its encoding.
const encodingRequestTimeout = 50 * time.Millisecond

// MoveMouse handles protocol.MouseMove.
func MoveMouse(s *session.Session, c *session.Call, args *protocol.MouseMoveArgs) (protocol.InputResult, error) {
	return sendMouse(s, c, protocol.ButtonOptions{Pointer: args.Pointer}, keys.Mouse{Kind: keys.MouseMove, X: args.X, Y: args.Y})
}

// NewButtonHandler returns the handler that sends a button event of kind.
func NewButtonHandler(kind keys.MouseKind) func(*session.Session, *session.Call, *protocol.MouseButtonArgs) (protocol.InputResult, error) {
	return func(s *session.Session, c *session.Call, args *protocol.MouseButtonArgs) (protocol.InputResult, error) {
		return sendMouse(s, c, args.ButtonOptions, keys.Mouse{Kind: kind, X: args.X, Y: args.Y})
	}
}

// DragMouse handles protocol.MouseDrag.
func DragMouse(s *session.Session, c *session.Call, args *protocol.MouseDragArgs) (protocol.InputResult, error) {
	return sendMouse(s, c, args.ButtonOptions,
		keys.Mouse{Kind: keys.MouseDown, X: args.X1, Y: args.Y1},
		keys.Mouse{Kind: keys.MouseDrag, X: args.X2, Y: args.Y2},
		keys.Mouse{Kind: keys.MouseUp, X: args.X2, Y: args.Y2})
}

// ScrollMouse handles protocol.MouseScroll.
func ScrollMouse(s *session.Session, c *session.Call, args *protocol.MouseScrollArgs) (protocol.InputResult, error) {
	kinds := map[string]keys.MouseKind{"up": keys.WheelUp, "down": keys.WheelDown, "left": keys.WheelLeft, "right": keys.WheelRight}
	event := keys.Mouse{Kind: kinds[args.Direction], X: args.X, Y: args.Y}
	return sendMouse(s, c, protocol.ButtonOptions{Pointer: args.Pointer}, slices.Repeat([]keys.Mouse{event}, args.Amount)...)
}

// ClickText handles protocol.ClickText.
func ClickText(s *session.Session, c *session.Call, args *protocol.ClickTextArgs) (protocol.InputResult, error) {
	if _, err := keys.ParseButton(args.Button); err != nil {
		return protocol.InputResult{}, protocol.AsUsage(err)
	}
	target, err := search.New(s, c, &args.Query, true)
	if err != nil {
		return protocol.InputResult{}, err
	}
	if target.IsForNodes() {
		return clickNode(s, c, target, args.ClickOptions)
	}
	if err := target.WaitUntilPresent(c, "timed out after "+session.FormatDuration(c.Timeout)+" waiting for exactly one "+target.String()+" match"); err != nil {
		return protocol.InputResult{}, err
	}
	x, y := locator.GetMiddleCell(target.Matches[0])
	if y < 0 || s.GetViewOffset() > 0 {
		return protocol.InputResult{}, s.Fail(c, session.Failure{
			Reason:  protocol.ReasonNotActionable,
			Summary: target.String() + " is outside the visible viewport, or the view is scrolled back; the program can be clicked only on its live screen",
		})
	}
	return clickCell(s, c, x, y, args.ClickOptions)
}

// ClickMouse handles protocol.MouseClick.
func ClickMouse(s *session.Session, c *session.Call, args *protocol.MouseClickArgs) (protocol.InputResult, error) {
	if args.OnText == "" {
		return clickCell(s, c, args.X, args.Y, args.ClickOptions)
	}
	if err := checkLiveView(s); err != nil {
		return protocol.InputResult{}, err
	}
	target, err := search.New(s, c, &protocol.Query{Text: args.OnText, Match: "first"}, false)
	if err != nil {
		return protocol.InputResult{}, err
	}
	target.IncludeEcho = true
	if err := target.WaitUntilPresent(c, "text not found on screen: "+args.OnText); err != nil {
		return protocol.InputResult{}, err
	}
	x, y := locator.GetMiddleCell(target.Matches[0])
	return clickCell(s, c, x, y, args.ClickOptions)
}

func clickCell(s *session.Session, c *session.Call, x, y int, options protocol.ClickOptions) (protocol.InputResult, error) {
	click := []keys.Mouse{{Kind: keys.MouseDown, X: x, Y: y}, {Kind: keys.MouseUp, X: x, Y: y}}
	return sendMouse(s, c, options.ButtonOptions, slices.Repeat(click, options.Clicks)...)
}

func checkLiveView(s *session.Session) error {
	if s.GetViewOffset() > 0 {
		return protocol.Usagef("the mouse cannot be used while the view is scrolled back").WithHint(protocol.HintScrollToBottom)
	}
	return nil
}

// sendMouse sends what a real terminal would: only the events that the program enabled, in its encoding.
func sendMouse(s *session.Session, c *session.Call, options protocol.ButtonOptions, events ...keys.Mouse) (protocol.InputResult, error) {
	button, err := keys.ParseButton(options.Button)
	if err != nil {
		return protocol.InputResult{}, protocol.AsUsage(err)
	}
	if err := checkLiveView(s); err != nil {
		return protocol.InputResult{}, err
	}
	modes := emulator.Modes{Mouse: emulator.MouseMotion, MouseEncoding: emulator.MouseSGR}
	if !options.Force {
		if err := waitForMouseMode(s, c, events[0]); err != nil {
			return protocol.InputResult{}, err
		}
		modes = s.Emulator.State().Modes
	}
	var reports [][]byte
	for _, event := range events {
		event.Button, event.Alt, event.Ctrl, event.Shift = button, options.Alt, options.Ctrl, options.Shift
		report, err := event.Encode(modes)
		if err != nil {
			return protocol.InputResult{}, protocol.AsUsage(err)
		}
		if report != nil {
			reports = append(reports, report)
		}
	}
	if len(reports) == 0 {
		return s.NoteUndelivered(c, "the program has not asked for such mouse events; "+c.FormatHint(protocol.HintForceMouse))
	}
	return s.SendInput(c, protocol.TypingOptions{}, func(in *session.InputSender) error {
		for _, report := range reports {
			if err := in.SendKey(func(emulator.Modes) []byte { return report }, false); err != nil {
				return err
			}
		}
		return nil
	})
}

func waitForMouseMode(s *session.Session, c *session.Call, first keys.Mouse) error {
	// A pointer can leave the window, but a press or a wheel event starts inside it.
	if size := s.Emulator.State(); first.Kind != keys.MouseMove && first.Kind != keys.MouseUp && (first.X >= size.Cols || first.Y >= size.Rows) {
		return protocol.Usagef("the cell %d,%d lies outside the %dx%d screen; X and Y count from 0", first.X, first.Y, size.Cols, size.Rows)
	}
	if err := waitForMode(s, c, func(modes emulator.Modes) bool { return modes.Mouse != emulator.MouseOff || first.IsArrowKey(modes) }); err != nil {
		return err
	}
	_, err := s.TryWait(c, time.Until(s.LastOutputTime().Add(encodingRequestTimeout)), func(*probe.Observation) bool {
		modes := s.Emulator.State().Modes
		return modes.Mouse == emulator.MouseOff || modes.MouseEncoding != emulator.MouseX10
	})
	return err
}
