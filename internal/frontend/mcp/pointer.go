package mcp

import (
	"cmp"

	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// compileMouse compiles a step of the mouse.
func (st *step) compileMouse(wait protocol.Wait) (action, error) {
	where := "@0,0"
	if given := cmp.Or(st.Click, st.Hover, st.Drag); given != nil {
		where = *given
	}
	from, err := parseMouseTarget(cmp.Or(st.On, where), st.RegionOptions, st.Word)
	if err != nil {
		return nil, err
	}
	button := protocol.ButtonOptions{Button: st.Button}
	switch clicks := (protocol.ClickOptions{Clicks: *cmp.Or(st.Count, new(0)), ButtonOptions: button}); {
	case st.Click != nil && from.cell != nil:
		return newCallAction(protocol.MouseClick, protocol.MouseClickArgs{X: from.cell.X, Y: from.cell.Y, ClickOptions: clicks})
	case st.Click != nil:
		return newCallAction(protocol.ClickText, protocol.ClickTextArgs{Query: from.query, ClickOptions: clicks, Wait: wait})
	case st.Drag != nil:
		return st.compileDrag(from, button, wait)
	}
	return func(c *call) error {
		at, err := c.locate(from, wait)
		switch {
		case err != nil:
		case st.Hover != nil:
			_, err = callSession(c, protocol.MouseMove, protocol.MouseMoveArgs{Point: at})
		case *st.Scroll != 0:
			turn := protocol.MouseScrollArgs{Direction: "down", X: at.X, Y: at.Y, Amount: *st.Scroll}
			if turn.Amount < 0 {
				turn.Direction, turn.Amount = "up", -turn.Amount
			}
			_, err = callSession(c, protocol.MouseScroll, turn)
		}
		return err
	}, nil
}

func (st *step) compileDrag(from mouseTarget, button protocol.ButtonOptions, wait protocol.Wait) (action, error) {
	to, err := parseMouseTarget(st.To, protocol.RegionOptions{}, false)
	if err != nil {
		return nil, protocol.Usagef("to: %v", err)
	}
	if from.forNode() {
		return nil, protocol.Usagef("only a click is proved to reach a node; start a drag at text or at @X,Y")
	}
	return func(c *call) error {
		start, err := c.locate(from, wait)
		if err != nil {
			return err
		}
		end, err := c.locate(to, wait)
		if err == nil {
			_, err = callSession(c, protocol.MouseDrag, protocol.MouseDragArgs{X1: start.X, Y1: start.Y, X2: end.X, Y2: end.Y, ButtonOptions: button})
		}
		return err
	}, nil
}

// locate waits for a target, and returns its centre.
func (c *call) locate(p mouseTarget, wait protocol.Wait) (at protocol.Point, err error) {
	if p.cell != nil {
		return *p.cell, nil
	}
	if _, err := callSession(c, protocol.ExpectText, protocol.ExpectTextArgs{Query: p.query, Wait: wait}); err != nil {
		return at, err
	}
	match, err := callSession(c, protocol.FindOne, p.query)
	if err != nil {
		return at, err
	}
	if len(match.Spans) == 0 {
		return at, protocol.Usagef("the program does not say where that node is; give its text, or @X,Y")
	}
	at.X, at.Y = locator.GetMiddleCell(match)
	return at, nil
}
