package trace

import (
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// Overview lists the steps and markers.
func (t *Trace) Overview() protocol.Overview {
	o := protocol.Overview{
		Command: t.Command, Dropped: t.Dropped, DurationMS: t.DurationMS, Exited: t.Exited, Session: t.Session,
		FailedSteps: []int{}, Markers: []protocol.Marker{}, Steps: []protocol.NumberedStep{},
	}
	if t.ExitSignal != "" {
		o.ExitSignal = &t.ExitSignal
	}
	for i, step := range t.Steps {
		o.Steps = append(o.Steps, protocol.NumberedStep{Step: step.Step, Line: step.Line(), Number: t.Number(i)})
		if step.Error != "" {
			o.FailedSteps = append(o.FailedSteps, t.Number(i))
		}
	}
	for _, m := range t.Markers {
		o.Markers = append(o.Markers, m.Marker)
	}
	return o
}

// Frame reads the screen at a moment, as `text` and `state` would have then.
func (t *Trace) Frame(at string, a protocol.TextArgs) (protocol.TraceFrameResult, error) {
	frame, screen, err := t.buildFrame(at, a.Full)
	if err == nil {
		frame.Text, err = locator.Read(screen, a, locator.StatedStyles{})
	}
	return frame, err
}

func (t *Trace) buildFrame(at string, full bool) (protocol.TraceFrameResult, emulator.Screen, error) {
	m, err := t.Find(at)
	if err != nil {
		return protocol.TraceFrameResult{}, nil, err
	}
	screen, err := t.ScreenAt(m, full)
	if err != nil {
		return protocol.TraceFrameResult{}, nil, err
	}
	state := screen.State()
	frame := protocol.TraceFrameResult{
		Cols: state.Cols, Rows: state.Rows, Cursor: locator.DescribeCursor(screen), Modes: locator.ListModes(screen),
		Step: m.Step, Text: locator.Text(screen, false), TimeMS: m.TimeMS, Tree: t.TreeAt(m),
	}
	if state.Title != "" {
		frame.Title = &state.Title
	}
	return frame, screen, nil
}

// Diff lists the rows that differ between two moments.
func (t *Trace) Diff(from, to string) (d protocol.TraceDiffResult, err error) {
	var before, after emulator.Screen
	if d.From, before, err = t.buildFrame(from, false); err != nil {
		return d, err
	}
	if d.To, after, err = t.buildFrame(to, false); err != nil {
		return d, err
	}
	d.Changed = []protocol.ChangedRow{}
	for y := range max(d.From.Rows, d.To.Rows) {
		row := protocol.ChangedRow{Row: y, Before: getRowText(before, y, locator.Text), After: getRowText(after, y, locator.Text)}
		if row.Before == row.After {
			row.Before, row.After = getRowText(before, y, locator.StyledText), getRowText(after, y, locator.StyledText)
		}
		if row.Before != row.After {
			d.Changed = append(d.Changed, row)
		}
	}
	return d, nil
}

func getRowText(s emulator.Screen, y int, render func(emulator.Screen, bool) string) string {
	row := locator.Mask(s, nil, &protocol.Region{Y: y, W: s.State().Cols, H: 1})
	return strings.ReplaceAll(render(row, false), "\n", " ")
}
