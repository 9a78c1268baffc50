package locator

import (
	"image"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// ListPanes describes the panes of a screen.
func ListPanes(s emulator.Screen, stated StatedStyles) []protocol.Pane {
	g := grid{stated: stated}
	g.reset(s, false)
	layout, palette := g.getLayout(), s.Palette()
	focused := layout.FindFocused(stated.focused.toMatcher(palette))
	panes := make([]protocol.Pane, 0, len(layout.Panes))
	for _, p := range layout.Panes {
		description := protocol.Pane{
			Index: p.Index, Title: p.Title(), Footer: p.Footer, Border: string(p.Border), Region: toRegion(p.Content),
			Focused: len(focused) == 1 && focused[0] == p, Covered: len(p.Popups) > 0,
		}
		if selections := layout.FindSelectedIn(p.Content, p, stated.selected.toMatcher(palette)); len(selections) == 1 {
			description.SelectedLine = new(selections[0].Bounds.Min.Y - p.Content.Min.Y)
		}
		panes = append(panes, description)
	}
	return panes
}

func toRegion(r image.Rectangle) protocol.Region {
	return protocol.Region{X: r.Min.X, Y: r.Min.Y, W: r.Dx(), H: r.Dy()}
}

// PaneCheck is an assertion about a pane itself.
type PaneCheck struct {
	scope     *scope
	isNegated bool
	stated    StatedStyles
}

// CompilePaneCheck compiles the assertion that one pane matches title and, with
// focused, has the focus. With not, it asserts that no pane matches or, with
// focused, that the pane exists and another has the focus.
func CompilePaneCheck(title string, focused, not bool, stated StatedStyles) (*PaneCheck, error) {
	if title == "" {
		return nil, protocol.Usagef("the pane's title is empty; was a variable not set?")
	}
	sc, err := compileScope(protocol.PaneScope{Pane: title, Focused: focused}, nil)
	if err != nil {
		return nil, protocol.Usagef("%v", err)
	}
	return &PaneCheck{sc, not, stated}, nil
}

// Check returns "" if the assertion holds, and otherwise what the screen has instead.
func (c *PaneCheck) Check(s emulator.Screen) (actual string) {
	g := grid{stated: c.stated}
	g.reset(s, false)
	if !c.isNegated {
		if _, err := c.scope.resolvePane(&g); err != nil {
			return err.Error()
		}
		return ""
	}
	named := *c.scope
	if named.Focused = false; !c.scope.Focused {
		if matched := named.matchPanes(g.getLayout().Panes); len(matched) > 0 {
			return listPanes("the screen has pane", matched)
		}
		return ""
	}
	p, err := named.resolvePane(&g)
	if err != nil {
		return err.Error()
	}
	focused, err := (&scope{PaneScope: protocol.PaneScope{Focused: true}}).resolvePane(&g)
	switch {
	case err != nil:
		return err.Error()
	case focused == p:
		return "pane " + describePane(p) + " is focused"
	}
	return ""
}
