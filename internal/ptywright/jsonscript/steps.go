package jsonscript

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/ptywright/golden"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

func call[A, R any](ctx context.Context, r *Run, op protocol.Op[A, R], args A) error {
	_, err := client.Call(ctx, r.Terminal, op, args)
	return err
}

func (r *Run) executeStep(ctx context.Context, s *Step) error {
	wait := protocol.Wait{Timeout: cmp.Or(s.TimeoutMS, new(int64(10_000)))}
	switch s.Type {
	case "sendText":
		return call(ctx, r, protocol.Write, protocol.WriteArgs{Data: s.getText() + map[bool]string{true: "\r"}[s.Enter]})
	case "pressKey": // typed, so that it waits for the program to read the key before
		key, _ := encodeKey(s.Key) // the script was checked
		return call(ctx, r, protocol.Type, protocol.TypeArgs{Text: key})
	case "sendMouse":
		return call(ctx, r, protocol.Write, protocol.WriteArgs{Data: s.encodeReports()})
	case "resize":
		return call(ctx, r, protocol.Resize, protocol.ResizeArgs{Cols: clamp(s.Cols, maxCols), Rows: clamp(s.Rows, maxRows)})
	case "mark":
		return call(ctx, r, protocol.Mark, protocol.MarkArgs{Label: cmp.Or(strings.TrimSpace(s.Label), "mark")})
	case "sleep":
		return process.Sleep(ctx, protocol.Millis(s.MS))
	case "waitForText", "assert":
		return call(ctx, r, protocol.ScriptText, protocol.ScriptTextArgs{Text: s.getText(), Regex: s.Regex, Scope: s.Scope, Once: s.Type == "assert", Wait: wait})
	case "waitForStableScreen":
		return call(ctx, r, protocol.ScriptStable, protocol.ScriptStableArgs{Quiet: *cmp.Or(s.QuietMS, new(int64(400))), Wait: wait})
	case "waitForExit":
		return r.waitForExit(ctx, s, wait)
	case "assertSemantic":
		r.Unchecked = append(r.Unchecked, fmt.Sprintf("step %d assertSemantic: nothing judged %q", r.index+1, s.Prompt))
		return nil
	case "expectMeta":
		return r.expectMeta(ctx, s.Meta)
	case "snapshot":
		return r.takeSnapshot(ctx, s)
	case "custom":
		return r.runCustomStep(ctx, s)
	}
	taken, err := r.snapshot(ctx, cmp.Or(s.From, "last"))
	switch {
	case err != nil:
		return err
	case s.Type == "expectGolden":
		return r.expectGolden(s.Path, taken.Text)
	}
	return s.expect(taken.Text)
}

func newAssertionError(summary, expected, seen string) error {
	failure := protocol.Errorf(protocol.KindAssertion, "%s", summary).WithReason(protocol.ReasonMismatch)
	failure.Details.Comparison = &protocol.Comparison{Kind: "script", Expected: expected, Actual: seen}
	return failure
}

func (r *Run) waitForExit(ctx context.Context, s *Step, wait protocol.Wait) error {
	if err := call(ctx, r, protocol.WaitExit, wait); err != nil {
		return err
	}
	state, err := client.Call(ctx, r.Terminal, protocol.GetState, protocol.None{})
	if err != nil {
		return err
	}
	code, signal := *state.Exited, 0
	if state.ExitSignal != nil { // scripts expect the code 0 of a child that a signal killed
		code, signal = 0, code-pty.SignalStatus
	}
	seen := fmt.Sprintf("exit code %d, signal %s", code, cmp.Or(pty.SignalName(signal), "none"))
	switch {
	case s.ExitCode != nil && *s.ExitCode != code:
		return newAssertionError("the program ended in another way", fmt.Sprint("exit code ", *s.ExitCode), seen)
	case s.Signal != nil && (signal == 0 || pty.SignalNumber(s.Signal) != signal):
		return newAssertionError("the program ended in another way", fmt.Sprint("signal ", s.Signal), seen)
	}
	return nil
}

func (r *Run) expectMeta(ctx context.Context, expected Meta) error {
	taken, err := r.capture(ctx, protocol.Capture{})
	m := taken.Meta
	actual := Meta{m.BufferType, m.Cols, m.Rows, &Cursor{m.CursorX + 1, m.CursorY + 1}}
	filled := Meta{cmp.Or(expected.BufferType, actual.BufferType), cmp.Or(expected.Cols, actual.Cols), cmp.Or(expected.Rows, actual.Rows), cmp.Or(expected.Cursor, actual.Cursor)}
	if seen := jsonfile.Compact(actual); err == nil && jsonfile.Compact(filled) != seen {
		return newAssertionError("the terminal is in another state", jsonfile.Compact(expected), seen)
	}
	return err
}

func (r *Run) capture(ctx context.Context, c protocol.Capture) (protocol.CaptureResult, error) {
	return client.Call(ctx, r.Terminal, protocol.ScriptCapture, c)
}

func (r *Run) takeSnapshot(ctx context.Context, s *Step) error {
	taken, err := r.capture(ctx, s.Capture)
	if err != nil {
		return err
	}
	if r.captured = &taken; s.SaveAs != "" {
		r.snapshots[s.SaveAs] = taken
	}
	if s.SaveTo == "" {
		return nil
	}
	return r.save(s.SaveTo, taken.Text+"\n")
}

// snapshot finds one by name. Unless the step before took one, the last is a view of the screen.
func (r *Run) snapshot(ctx context.Context, name string) (protocol.CaptureResult, error) {
	taken, saved := r.snapshots[name]
	switch {
	case name != "last" && saved:
		return taken, nil
	case name != "last":
		return taken, protocol.Usagef("no earlier step saved a snapshot as %q", name)
	case r.last != nil:
		return *r.last, nil
	case r.index == 0:
		return taken, protocol.Usagef("there is no last snapshot before the first step; take one")
	}
	return r.capture(ctx, protocol.Capture{Kind: "view"})
}

func (s *Step) expect(text string) error {
	if s.Equals != nil && *s.Equals != text {
		return golden.Mismatch("the snapshot does not equal the text", *s.Equals, text)
	}
	for _, part := range s.Contains {
		if !strings.Contains(text, part) {
			return newAssertionError("the snapshot lacks some text", fmt.Sprintf("%q", part), text)
		}
	}
	for _, part := range s.NotContains {
		if strings.Contains(text, part) {
			return newAssertionError("the snapshot has text that it must not", fmt.Sprintf("no %q", part), text)
		}
	}
	if s.Regex == "" {
		return nil
	}
	pattern, _ := jstext.CompilePattern("", s.Regex) // the script was checked
	if found, err := pattern.Matches(text); found || err != nil {
		return err
	}
	return newAssertionError("the snapshot does not match the regex", pattern.String(), text)
}

func (r *Run) expectGolden(path, text string) error {
	file, err := golden.Open(r.Abs(path), r.RelativePath(r.Abs(path)))
	if err != nil {
		return err
	}
	if !r.Update {
		return file.Compare(text)
	}
	written, err := file.Update(text)
	if written && err == nil {
		r.Goldens = append(r.Goldens, file.Path)
	}
	return err
}
