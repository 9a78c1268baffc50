package mcp

import (
	"cmp"
	"fmt"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// traceFrame is a moment of a trace.
type traceFrame struct {
	trace.Moment
	screen emulator.Screen
	nodes  []protocol.Node
}

func getTraceFrame(t *trace.Trace, at string, full bool) (s traceFrame, err error) {
	if s.Moment, err = t.Find(at); err == nil {
		s.screen, err = t.ScreenAt(s.Moment, full)
		s.nodes = t.TreeAt(s.Moment)
	}
	return s, err
}

// readTrace answers in the same forms as for a live session.
func (c *call) readTrace(a *readArgs, what string) error {
	t, err := trace.Open(c.abs(a.Trace))
	if err != nil {
		return err
	}
	now, err := getTraceFrame(t, a.At, what == "history")
	switch {
	case err != nil:
		return err
	case what == "steps":
		return c.addPage(t.Overview().FormatText(), a)
	case what == "history":
		return c.addPage(locator.Text(now.screen, true), a)
	case what == "tree":
		return c.addPage(cmp.Or(protocol.Tree{Nodes: now.nodes}.FormatText(), "the program had no semantic tree then"), a)
	case what == "panes":
		return c.addPage(protocol.PaneList{Value: locator.ListPanes(now.screen, locator.StatedStyles{})}.FormatText(), a)
	case what == "find":
		return c.findIn(now.screen, a)
	case what != "screen" && what != "changes":
		return protocol.Usagef("a trace has screen, changes, history, find, panes, tree and steps")
	case a.Format == "png":
		return c.addImage(func(path string) error { return drawPNG(path, now.screen) })
	case what == "changes" && a.Since == "":
		return protocol.Usagef("changes in a trace need since, such as before:3")
	}
	var old traceFrame
	if what == "changes" {
		if old, err = getTraceFrame(t, a.Since, false); err != nil {
			return err
		}
	}
	return c.addChanges(old, now, a)
}

func (c *call) addChanges(old, now traceFrame, a *readArgs) error {
	if err := checkLook(protocol.LookArgs{Format: a.Format}); err != nil {
		return err
	}
	view, err := locator.CompileView(now.screen, a.MaskOptions, locator.StatedStyles{})
	if err != nil {
		return err
	}
	screen, _, err := view.Apply(now.screen)
	if err != nil {
		return err
	}
	if old.screen != nil {
		old.screen, _, _ = view.Apply(old.screen) // nil if the pane is new, so all its rows are reported
	}
	c.addLines(diff.Rows(old.screen, screen, a.Format).Lines()...)
	if nodes := diff.Nodes(old.nodes, now.nodes); nodes != nil && view == nil {
		c.addLines("tree:")
		c.addLines(nodes...)
	}
	state := now.screen.State()
	c.addLines(fmt.Sprintf("[step %d at %.0f ms; %dx%d; cursor x=%d y=%d]", now.Step, now.TimeMS, state.Cols, state.Rows, state.Cursor.X, state.Cursor.Y))
	return nil
}

func (c *call) findIn(screen emulator.Screen, a *readArgs) error {
	text, isRegex := parsePattern(a.Target)
	region, err := locator.ParseScreenRegion(screen, a.Region)
	if err != nil {
		return err
	}
	query, err := locator.Compile(protocol.Locator{Text: &text, Regex: isRegex, Region: region, PaneScope: a.PaneScope})
	if err != nil {
		return protocol.Usagef("%v", err)
	}
	matches, err := query.Find(screen)
	if err != nil {
		return err
	}
	return c.addPage(listMatches(matches), a)
}

func drawPNG(path string, screen emulator.Screen) error {
	options, err := render.NewOptions(render.PNG, protocol.Canvas{}, protocol.Playback{})
	if err == nil {
		_, err = new(render.Renderer).Still(path, scene.Capture(screen, scene.View{}), options)
	}
	return err
}
