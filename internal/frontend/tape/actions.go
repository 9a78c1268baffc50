package tape

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/frontend/timeline"
	"tuitest.example/tui-test/protocol"
)

const textSeparatorWidth = 80

// executor performs a plan's actions. Each key, scroll step and Sleep is a
// segment of exactly its delay, so a video's timing does not depend on the machine's load.
type executor struct {
	*Plan
	terminal *client.Terminal
	timeline *timeline.Timeline
	realTime bool

	isHidden, isScrolled bool
	lastDelay            time.Duration
	rowsBeforeInput      []string          // the screen before the last action that sent input
	screenshotPaths      map[string]string // by the label of their markers
	textOutput           []byte
}

func (r *executor) recordActions(ctx context.Context, castPath string) *Error {
	err := r.startShell(ctx)
	if err == nil {
		_, err = client.Call(ctx, r.terminal, protocol.RecordStart, protocol.RecordArgs{Path: castPath})
	}
	if err != nil {
		return newExecutionError(r.findSetting("Shell"), err)
	}
	hasTextOutput := slices.ContainsFunc(r.outputs, func(o output) bool { return o.format == formatText })
	for _, a := range r.actions {
		if err = r.performAction(ctx, a); err == nil && hasTextOutput && !r.isHidden {
			err = r.appendTextOutput(ctx)
		}
		if ctx.Err() != nil {
			err = protocol.Errorf(protocol.KindAssertion, "the tape was cancelled")
		}
		if err != nil {
			return newExecutionError(a.location, err)
		}
	}
	if r.lastDelay == 0 { // otherwise the reaction to a final Ctrl+L or Paste would be cut off
		timeline.WaitForReaction(ctx, r.terminal)
	}
	if _, err = r.timeline.StartSegment(ctx, r.terminal, replay.Segment{Hidden: true}); err == nil {
		_, err = client.Call(ctx, r.terminal, protocol.RecordStop, protocol.None{})
	}
	if err != nil {
		return newExecutionError(nil, err)
	}
	return nil
}

func (r *executor) performAction(ctx context.Context, a action) (err error) {
	switch a.name {
	case "Hide", "Show":
		if a.name == "Show" && r.isHidden { // so that a hidden `clear` has taken effect
			timeline.WaitForReaction(ctx, r.terminal)
		}
		r.isHidden = a.name == "Hide"
		_, err = r.startSegment(ctx, replay.Segment{Exact: true})
	case "Sleep":
		err = r.performStep(ctx, a.duration, nil)
	case "Wait":
		if _, err = r.startSegment(ctx, replay.Segment{}); err == nil {
			err = r.waitForPattern(ctx, a)
		}
	case "Screenshot":
		timeline.WaitForReaction(ctx, r.terminal)
		var label string
		label, err = r.startSegment(ctx, replay.Segment{Exact: true})
		r.screenshotPaths[label] = a.text
	case "Copy":
		_, err = client.Call(ctx, r.terminal, protocol.SetClipboard, protocol.ClipboardText{Text: a.text})
	case "ScrollUp", "ScrollDown":
		err = r.scrollView(ctx, a)
	default:
		err = r.sendInput(ctx, a)
	}
	return err
}

// startSegment completes segment with the current visibility and scroll offset.
func (r *executor) startSegment(ctx context.Context, segment replay.Segment) (label string, err error) {
	if segment.Hidden = r.isHidden; r.isScrolled {
		viewport, err := client.Call(ctx, r.terminal, protocol.GetViewport, protocol.None{})
		if err != nil {
			return "", err
		}
		segment.ScrollOffset = viewport.Value.Offset
	}
	return r.timeline.StartSegment(ctx, r.terminal, segment)
}

// performStep calls send, unless it is nil, and then lets delay pass.
func (r *executor) performStep(ctx context.Context, delay time.Duration, send func() (protocol.InputResult, error)) error {
	if _, err := r.startSegment(ctx, replay.Segment{Duration: delay, Exact: true}); err != nil {
		return err
	}
	if r.lastDelay = delay; send != nil {
		result, err := send()
		if err != nil {
			return err
		}
		if result.Sent != nil && !*result.Sent {
			return protocol.Errorf(protocol.KindAssertion, "%s", result.Warning)
		}
	}
	return spendDelay(ctx, r.terminal, delay, r.realTime)
}

func (r *executor) scrollView(ctx context.Context, a action) (err error) {
	r.isScrolled = true
	args := protocol.ScrollArgs{Direction: strings.ToLower(strings.TrimPrefix(a.name, "Scroll"))}
	for step := 0; step < a.count && err == nil; step++ {
		if _, err = client.Call(ctx, r.terminal, protocol.Scroll, args); err == nil {
			err = r.performStep(ctx, a.duration, nil)
		}
	}
	return err
}

// sendInput performs Type, Paste, a key or a chord.
func (r *executor) sendInput(ctx context.Context, a action) (err error) {
	r.isScrolled = false // input returns the view to the live screen
	if r.rowsBeforeInput, _, err = r.readRows(ctx, ""); err != nil {
		return err
	}
	if a.keys != nil {
		for step := 0; step < a.count && err == nil; step++ {
			err = r.performStep(ctx, a.duration, func() (protocol.InputResult, error) {
				return client.Call(ctx, r.terminal, protocol.KeyPress, protocol.KeyArgs{Keys: a.keys})
			})
		}
		return err
	}
	if a.name == "Paste" {
		clipboard, err := client.Call(ctx, r.terminal, protocol.GetClipboard, protocol.None{})
		if a.text = clipboard.Value; err != nil {
			return err
		}
	}
	pieces := strings.Split(a.text, "")
	if a.duration == 0 && a.text != "" {
		pieces = []string{a.text}
	}
	for index := 0; index < len(pieces) && err == nil; index++ {
		err = r.performStep(ctx, a.duration, func() (protocol.InputResult, error) {
			return client.Call(ctx, r.terminal, protocol.Type, protocol.TypeArgs{Text: pieces[index]})
		})
	}
	return err
}

// readRows returns the visible rows without trailing spaces. It first waits
// until the frame's revision differs from previousRevision.
func (r *executor) readRows(ctx context.Context, previousRevision string) ([]string, protocol.Frame, error) {
	frame, err := client.Call(ctx, r.terminal, protocol.NextFrame, protocol.FrameArgs{Since: previousRevision})
	rows := make([]string, len(frame.Lines))
	for index, line := range frame.Lines {
		rows[index] = strings.TrimRight(ansi.Strip(line), " ")
	}
	return rows, frame, err
}

func (r *executor) appendTextOutput(ctx context.Context) error {
	timeline.WaitForReaction(ctx, r.terminal)
	rows, _, err := r.readRows(ctx, "")
	r.textOutput = append(r.textOutput, strings.Join(append(rows, strings.Repeat("─", textSeparatorWidth), ""), "\n")...)
	return err
}

func (r *executor) waitForPattern(ctx context.Context, a action) error {
	rows, frame, err := r.readRows(ctx, "")
	if err == nil && slices.Equal(rows, r.rowsBeforeInput) { // the old prompt must not match in place of the next
		timeline.WaitForReaction(ctx, r.terminal)
		rows, frame, err = r.readRows(ctx, "")
	}
	waitCtx, cancel := context.WithTimeout(ctx, a.duration)
	defer cancel()
	for err == nil {
		scope, text := "the cursor's row", rows[frame.Cursor.Y]
		if a.wholeScreen {
			scope, text = "the screen", strings.Join(rows, "\n")
		}
		if a.pattern.MatchString(text) {
			return nil
		}
		screen := strings.TrimRight(strings.Join(rows, "\n"), "\n")
		if frame.Exited != nil {
			return protocol.Errorf(protocol.KindAssertion, "the shell exited with %d before %s matched /%s/", *frame.Exited, scope, a.pattern).WithScreen(screen, protocol.DialectCLI)
		}
		if rows, frame, err = r.readRows(waitCtx, frame.Revision); errors.Is(waitCtx.Err(), context.DeadlineExceeded) {
			return protocol.Errorf(protocol.KindAssertion, "timed out after %v waiting for %s to match /%s/", a.duration, scope, a.pattern).WithScreen(screen, protocol.DialectCLI)
		}
	}
	return err
}
