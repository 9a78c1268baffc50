package input

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/search"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/internal/secret/password"
	"tuitest.example/tui-test/protocol"
)

// clickNode clicks the one node of target, at a cell that the program has shown
// to belong to that node in the visible frame.
func clickNode(s *session.Session, c *session.Call, target *search.Search, options protocol.ClickOptions) (protocol.InputResult, error) {
	var x int
	var cells protocol.Span
	var blocked error
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		blocked = nil
		if present, err := target.IsPresent(o); !present {
			return false, err
		}
		tree := s.Semantic.Tree
		x, cells, blocked = tree.FindClickTarget(target.GetNodes()[0])
		switch {
		case errors.Is(blocked, semantic.ErrUnproven):
			return false, terminal.ErrTimedOut
		case blocked != nil:
		case s.Emulator.State().Modes.Mouse == emulator.MouseOff && !options.Force:
			blocked = errors.New("the program has not asked for mouse events")
		case !s.IsTreeCurrent(o) || !areCellsUnchanged(tree.Screen, s.Emulator, cells):
			blocked = errors.New("its cells have changed since the program last described them")
		}
		return blocked == nil, nil
	})
	if err != nil {
		return protocol.InputResult{}, s.Explain(c, err, func() session.Failure {
			if blocked != nil {
				return session.Failure{Reason: protocol.ReasonNotActionable, Summary: "cannot click " + target.String() + ": " + blocked.Error()}
			}
			return target.DescribeFailure(session.DescribeUnmetState(c, err, target.String(), "visible"))
		})
	}
	return clickCell(s, c, x, cells.Row, options)
}

func areCellsUnchanged(before, after emulator.Screen, cells protocol.Span) bool {
	if a, b := before.State(), after.State(); a.Cols != b.Cols || a.Rows != b.Rows {
		return false
	}
	from, to := new(diff.RowPair).Read(before, cells.Row, after, cells.Row).FindChange(cells.Start, cells.End)
	return from == to
}

// control is one node, followed through the steps of an action on it.
type control struct {
	s *session.Session
	c *session.Call
	*search.Search
}

func findControl(s *session.Session, c *session.Call, args *protocol.NodeArgs) (*control, error) {
	target, err := search.WaitForNodes(s, c, args, true)
	if err != nil {
		return nil, err
	}
	target.PinFirstNode() // the action may change the name or the state that selected it
	ct := &control{s, c, target}
	if ct.getNode().Is("disabled") {
		return nil, ct.failNotActionable("it is disabled")
	}
	return ct, nil
}

func (ct *control) getNode() *semantic.Node { return ct.GetNodes()[0] }

func (ct *control) failNotActionable(reason string) error {
	return ct.s.Fail(ct.c, session.Failure{
		Reason: protocol.ReasonNotActionable, Summary: "cannot " + ct.c.Op.Name + " " + ct.String() + ": " + reason,
		Actual: ct.getNode().Masked(ct.s.Secrets.Stored.String).String(),
	})
}

// waitForState waits for the tree to show that a step has taken effect.
func (ct *control) waitForState(state string, hasState func(*semantic.Node) bool) error {
	err := ct.s.WaitUntil(ct.c, ct.c.Timeout, func(*probe.Observation) (bool, error) {
		ct.Find()
		return len(ct.GetNodes()) == 1 && hasState(ct.getNode()), nil
	})
	return ct.s.Explain(ct.c, err, func() session.Failure {
		f := ct.DescribeFailure(session.DescribeUnmetState(ct.c, err, ct.String(), state))
		if len(ct.GetNodes()) == 1 {
			f.Reason, f.Expected = protocol.ReasonMismatch, state
		}
		return f
	})
}

// runRecipe performs an action with the keys that the program declares for it, if it declares any.
func (ct *control) runRecipe(action, value string) (hasRecipe bool, err error) {
	i := slices.IndexFunc(ct.getNode().Recipes, func(r semantic.Recipe) bool { return r.Action == action })
	if i < 0 {
		return false, nil
	}
	recipe := ct.getNode().Recipes[i]
	if recipe.RequiresFocus && action != "focus" {
		err = ct.focusNode()
	}
	for _, step := range recipe.Steps {
		if err == nil && step.Key == "" {
			err = ct.enterText(value)
		} else if err == nil {
			err = PressKeys(ct.s, ct.c, strings.Fields(step.Key)...)
		}
	}
	return true, err
}

// performAction uses the action's recipe, or else a click.
func (ct *control) performAction(action string) error {
	hasRecipe, err := ct.runRecipe(action, "")
	if !hasRecipe {
		_, err = clickNode(ct.s, ct.c, ct.Search, protocol.ClickOptions{Clicks: 1, ButtonOptions: protocol.ButtonOptions{Button: "left"}})
	}
	return err
}

func (ct *control) focusNode() error {
	if ct.getNode().Is("focused") {
		return nil
	}
	if err := ct.performAction("focus"); err != nil {
		return err
	}
	return ct.waitForState("focused", func(n *semantic.Node) bool { return n.Is("focused") })
}

func (ct *control) enterText(text string) error {
	_, err := ct.s.SendInput(ct.c, protocol.TypingOptions{}, func(in *session.InputSender) error {
		if strings.ContainsAny(text, "\t\n") { // as keys, these would move the focus or submit the form
			return in.SendBytes(keys.Paste(text, in.GetModes()))
		}
		return in.TypeText(text)
	})
	return err
}

// NewCheckHandler returns the handler that brings a node to state: checked or unchecked.
func NewCheckHandler(state string) func(*session.Session, *session.Call, *protocol.NodeArgs) (protocol.InputResult, error) {
	return func(s *session.Session, c *session.Call, args *protocol.NodeArgs) (result protocol.InputResult, _ error) {
		ct, err := findControl(s, c, args)
		switch {
		case err != nil || ct.getNode().Is(state):
			return result, err
		case !slices.ContainsFunc([]string{"checked", "unchecked", "checked=mixed"}, ct.getNode().Is):
			return result, ct.failNotActionable("the program does not say whether it is checked")
		}
		if err := ct.performAction("toggle"); err != nil {
			return result, err
		}
		return result, ct.waitForState(state, func(n *semantic.Node) bool { return n.Is(state) })
	}
}

// Fill handles protocol.Fill.
func Fill(s *session.Session, c *session.Call, args *protocol.FillArgs) (result protocol.InputResult, err error) {
	text := s.GetText(c, args)
	ct, err := findControl(s, c, &args.NodeArgs)
	switch {
	case err != nil:
		return result, err
	case ct.getNode().Role != "textbox" || ct.getNode().Is("readonly"):
		return result, ct.failNotActionable("it is not an editable text box")
	case ct.getNode().Sensitive && len(text) >= password.MinLength:
		s.Secrets.AddPassword(text)
	}
	c.IsSecret = c.IsSecret || ct.getNode().Sensitive
	hasRecipe, err := ct.runRecipe("setValue", text)
	if !hasRecipe {
		err = ct.replaceText(text)
	}
	if err != nil {
		return result, err
	}
	return result, ct.waitForState("filled with that text", func(n *semantic.Node) bool { return n.Value == nil || *n.Value == text })
}

// replaceText deletes the old text key by key, since no key selects all in every program.
func (ct *control) replaceText(text string) error {
	if err := ct.focusNode(); err != nil {
		return err
	}
	eraseKeys := []string{"End", "Ctrl+U"}
	if n := ct.getNode(); n.Value != nil {
		length := utf8.RuneCountInString(*n.Value)
		if eraseKeys = append(eraseKeys[:1], slices.Repeat([]string{"Backspace"}, length)...); n.Is("multiline") {
			eraseKeys = append(eraseKeys, slices.Repeat([]string{"Delete"}, length)...)
		}
	}
	if err := PressKeys(ct.s, ct.c, eraseKeys...); err != nil {
		return err
	}
	return ct.enterText(text)
}
