package jsonscript

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"tuitest.example/tui-test/internal/ptywright/golden"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

// frames is a client.Transport to a session with no program. It shows a sequence of texts, and
// interprets no escapes.
type frames struct {
	all        [][]string
	cols, rows int
	pinned     bool
}

func getFrameText(entry any) (string, error) {
	if object, ok := entry.(map[string]any); ok {
		entry = nil
		for _, key := range []string{"lastFrame", "snapshot", "frame", "text"} {
			if object[key] != nil {
				entry = object[key]
			}
		}
	}
	if text, ok := entry.(string); ok {
		return text, nil
	}
	return "", errors.New("a frame must be a string, or an object with text, frame, snapshot or lastFrame")
}

func (r *Run) loadFrames(ctx context.Context) (*frames, error) {
	l := &r.script.Launch
	f, base := &frames{pinned: !*cmp.Or(l.AdvanceOnInput, new(true))}, protocol.Caller{Dir: r.Abs(l.Cwd)}
	if err := f.addEntries(l.Frames...); err != nil {
		return nil, err
	}
	if l.Frame != nil {
		f.add(*l.Frame + "\n") // it keeps a last newline of its own
	}
	if l.FramePath != "" {
		text, err := jsonfile.TextLimits.ReadText(base.Abs(l.FramePath))
		if err != nil {
			return nil, protocol.Usagef("framePath %s: %v", l.FramePath, err)
		}
		f.add(text)
	}
	if l.FrameModule != "" {
		var entries []any
		err := r.node.call(ctx, request{Frames: base.Abs(l.FrameModule), Backend: l.Backend}, &entries, nil)
		if err = cmp.Or(err, f.addEntries(entries...)); err != nil {
			return nil, protocol.Usagef("frameModule: %v", err)
		}
	}
	if len(f.all) == 0 {
		return nil, protocol.Usagef("frameModule: %s exports no frames", l.FrameModule)
	}
	f.cols, f.rows = clamp(*cmp.Or(l.Cols, &f.cols), maxCols), clamp(*cmp.Or(l.Rows, &f.rows), maxRows)
	return f, nil
}

func (f *frames) addEntries(entries ...any) error {
	for _, entry := range entries {
		text, err := getFrameText(entry)
		if err != nil {
			return err
		}
		f.add(text)
	}
	return nil
}

func (f *frames) add(text string) {
	lines := strings.Split(strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), "\n")
	f.all, f.rows = append(f.all, lines), max(f.rows, len(lines))
	for _, line := range lines {
		f.cols = max(f.cols, jstext.Len(line))
	}
}

func (f *frames) Meta() protocol.ScreenMeta {
	return protocol.ScreenMeta{Cols: f.cols, Rows: f.rows, BufferType: "normal", CursorY: min(len(f.all[0]), f.rows) - 1}
}

func (f *frames) Rows(layout golden.Layout) []string {
	rows := slices.Clone(f.all[0])
	if !layout.History {
		rows = append(rows, make([]string, f.rows)...)[:f.rows]
	}
	for i := range rows {
		if rows[i] = jstext.Cut(rows[i], f.cols); layout.TrimRight {
			rows[i] = strings.TrimRightFunc(rows[i], unicode.IsSpace)
		}
	}
	return rows
}

func (f *frames) StyleRuns() [][]golden.StyleRun {
	return slices.Repeat([][]golden.StyleRun{{}}, f.rows)
}

// Call succeeds for any operation that it does not handle, as if the screen were idle and the
// program had exited with 0.
func (f *frames) Call(_ context.Context, req *protocol.Request, result any) error {
	switch a := req.Args.(type) {
	case protocol.TextProvider:
		if !f.pinned && len(f.all) > 1 {
			f.all = f.all[1:]
		}
	case *protocol.ResizeArgs:
		f.cols, f.rows = a.Cols, a.Rows
	case *protocol.Capture:
		a.TrimRight = cmp.Or(a.TrimRight, new(true))
		format, err := golden.NewFormat(*a)
		if err == nil {
			*result.(*protocol.CaptureResult), err = format.Take(f)
		}
		return err
	case *protocol.ScriptTextArgs:
		pattern, _ := jstext.CompilePattern(a.Text, a.Regex) // the script was checked
		text := golden.Text(f, a.Scope)
		if found, err := pattern.Matches(text); found || err != nil {
			return err
		}
		return newAssertionError("the frame does not show it", pattern.String(), text)
	}
	if state, ok := result.(*protocol.State); ok {
		state.Exited = new(0)
	}
	return nil
}

func (f *frames) Close() error { return nil }
