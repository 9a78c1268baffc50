package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/protocol"
)

// step is one verb, and the fields that go with it.
type step struct {
	Submit, Type, Paste, Raw, Press *string
	Lines                           []string
	File                            *string
	Expect, Wait                    *string
	Click, Hover, Drag              *string
	Fill, Check, Uncheck            *string
	Resize, Signal, Mark            *string
	Scroll                          *int
	Sleep                           *int64
	Secret, Not, Word               bool
	In, Button, To, On              string
	Value                           *string
	Count                           *int
	Timeout                         *int64
	protocol.Hold
	protocol.RegionOptions

	followsText bool // the previous step typed text, which a submit continues
}

// action is a validated step.
type action func(*call) error

func (st *step) isInput() bool {
	return st.Expect == nil && st.Lines == nil && st.File == nil && st.Wait == nil && st.Sleep == nil && st.Mark == nil
}

// needsIdleProgram reports whether the step is meant for a program that is listening.
func (st *step) needsIdleProgram() bool {
	if st.Press != nil {
		pressed, _ := keys.ParseKeys(strings.Fields(*st.Press)) // compile has checked them
		interrupts, _ := keys.ParseKeys([]string{"Ctrl+C", "Ctrl+Z", `Ctrl+\`})
		return len(pressed) == 0 || !slices.Contains(interrupts, pressed[0])
	}
	return st.Mark != nil || st.isInput() && st.Signal == nil && st.Resize == nil
}

// newCallAction returns the action that runs one operation.
func newCallAction[A, R any](op protocol.Op[A, R], args A) (action, error) {
	checked := args
	return func(c *call) error {
		_, err := callSession(c, op, args)
		return err
	}, protocol.Normalize(&checked)
}

func (st *step) compile(wait protocol.Wait) (action, error) {
	wait.Timeout = cmp.Or(st.Timeout, wait.Timeout)
	if err := st.checkFields(); err != nil {
		return nil, err
	}
	source := protocol.TextSource{Secret: st.Secret}
	switch {
	case st.Submit != nil:
		return compileSubmit(protocol.TypeArgs{Text: *st.Submit, TextSource: source, EmptyPrompt: !st.followsText})
	case st.Type != nil:
		return newCallAction(protocol.Type, protocol.TypeArgs{Text: *st.Type, TextSource: source})
	case st.Paste != nil:
		return newCallAction(protocol.Paste, protocol.PasteArgs{Text: *st.Paste, TextSource: source})
	case st.Raw != nil:
		return newCallAction(protocol.Write, protocol.WriteArgs{Data: *st.Raw, TextSource: source})
	case st.Press != nil:
		return compilePress(*st.Press)
	case st.Lines != nil:
		return st.compileLines(wait)
	case st.File != nil:
		return st.compileFile(wait)
	case st.Expect != nil && st.In == "panes":
		return st.compilePane(wait)
	case st.Expect != nil:
		return st.compileExpect(wait)
	case st.Wait != nil:
		return compileWait(*st.Wait, wait)
	case st.Resize != nil:
		size, err := parseSize(*st.Resize)
		if err != nil {
			return nil, err
		}
		return newCallAction(protocol.Resize, protocol.ResizeArgs(size))
	case st.Signal != nil:
		return newCallAction(protocol.Signal, protocol.SignalArgs{Name: *st.Signal})
	case st.Mark != nil:
		return newCallAction(protocol.Mark, protocol.MarkArgs{Label: *st.Mark})
	case st.Sleep != nil:
		return compileSleep(protocol.Millis(*st.Sleep)), nil
	case st.Fill != nil, st.Check != nil, st.Uncheck != nil:
		return st.compileNodeAction(source, wait)
	}
	return st.compileMouse(wait)
}

// checkFields refuses a step with no verb or several, or with a field that its verb would ignore.
func (st *step) checkFields() error {
	var verbs []string
	for _, v := range []struct {
		name  string
		given bool
	}{
		{"submit", st.Submit != nil}, {"type", st.Type != nil}, {"paste", st.Paste != nil}, {"raw", st.Raw != nil}, {"press", st.Press != nil},
		{"lines", st.Lines != nil}, {"file", st.File != nil},
		{"expect", st.Expect != nil}, {"wait", st.Wait != nil}, {"click", st.Click != nil}, {"hover", st.Hover != nil}, {"drag", st.Drag != nil},
		{"scroll", st.Scroll != nil}, {"fill", st.Fill != nil}, {"check", st.Check != nil}, {"uncheck", st.Uncheck != nil},
		{"resize", st.Resize != nil}, {"signal", st.Signal != nil}, {"mark", st.Mark != nil}, {"sleep", st.Sleep != nil},
	} {
		if v.given {
			verbs = append(verbs, v.name)
		}
	}
	if len(verbs) != 1 {
		return protocol.Usagef("a step has one verb, such as submit, type, press or expect, but this has %s", cmp.Or(strings.Join(verbs, " and "), "none"))
	}
	for _, f := range []struct {
		name, verbs string
		given       bool
	}{
		{"secret", "submit type paste raw fill", st.Secret}, {"not", "expect file", st.Not}, {"in", "expect", st.In != ""},
		{"region", "expect lines click hover drag scroll", st.Region != ""},
		{"a pane, line or word", "expect lines click hover drag scroll", st.PaneScope != protocol.PaneScope{} || st.Word}, {"button", "click drag", st.Button != ""},
		{"for", "expect lines file", st.For != nil}, {"count", "click expect", st.Count != nil}, {"to", "drag", st.To != ""}, {"on", "scroll", st.On != ""}, {"value", "fill file", st.Value != nil},
	} {
		if f.given && !strings.Contains(" "+f.verbs+" ", " "+verbs[0]+" ") {
			return protocol.Usagef("%s does not go with %s, only with: %s", f.name, verbs[0], f.verbs)
		}
	}
	return nil
}

func compileSubmit(args protocol.TypeArgs) (action, error) {
	submit, err := newCallAction(protocol.Submit, args)
	return func(c *call) error {
		before, err := callSession(c, protocol.Look, protocol.LookArgs{Show: protocol.ShowNone})
		if err != nil {
			return err
		}
		c.session.ranCommand = before.Program.Activity == protocol.AtPrompt
		return submit(c)
	}, err
}

// compileExpectText does not accept, after a shell command, the text of an earlier one.
func compileExpectText(args protocol.ExpectTextArgs) (action, error) {
	_, err := newCallAction(protocol.ExpectText, args)
	return func(c *call) error {
		args := args
		args.New = c.session.ranCommand && !args.Not && !args.Stream && !args.Full && !args.Given()
		_, err := callSession(c, protocol.ExpectText, args)
		return err
	}, err
}

func compilePress(names string) (action, error) {
	words := strings.Fields(names)
	if names == " " {
		words = []string{"Space"}
	}
	if _, err := keys.ParseKeys(words); err != nil {
		return nil, protocol.Usagef("%v", err)
	}
	return newCallAction(protocol.KeyPress, protocol.KeyArgs{Keys: words})
}

func compileWait(what string, wait protocol.Wait) (action, error) {
	switch what {
	case "command":
		return newCallAction(protocol.WaitCommand, wait)
	case "exit":
		return newCallAction(protocol.WaitExit, wait)
	case "ready":
		return newCallAction(protocol.WaitReady, wait)
	case "bell":
		return newCallAction(protocol.WaitBell, wait)
	case "idle":
		return newCallAction(protocol.WaitIdle, protocol.IdleArgs{Wait: wait})
	}
	return nil, protocol.Usagef("wait is for command, exit, idle, ready or bell; to wait for the text %q, use expect", what)
}

func compileSleep(d time.Duration) action {
	return func(c *call) error {
		select {
		case <-time.After(d):
			return nil
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	}
}

func (st *step) compileExpect(wait protocol.Wait) (action, error) {
	q, err := parseScopedQuery(*st.Expect, st.RegionOptions, st.Word)
	if err != nil {
		return nil, err
	}
	text := protocol.OutputArgs{Text: q.Text, Regex: q.Regex, Not: st.Not, Hold: st.Hold, Wait: wait}
	switch onlyText := q.Locator == nil && !q.Given() && q.RegionOptions == (protocol.RegionOptions{}) && q.Nth == nil && !q.Word && st.Count == nil; {
	case st.In == "", st.In == "screen", st.In == "history", st.In == "stream":
		q.Full = st.In == "history"
		return compileExpectText(protocol.ExpectTextArgs{Query: q, Count: st.Count, Not: st.Not, Stream: st.In == "stream", Hold: st.Hold, Wait: wait})
	case st.In == "title" && onlyText:
		return newCallAction(protocol.ExpectTitle, protocol.TitleArgs{OutputArgs: text})
	case st.In == "output" && onlyText:
		return newCallAction(protocol.ExpectOutput, text)
	}
	return nil, protocol.Usagef("expect looks in history or stream; or for text or a regex in title or output")
}

func (st *step) compileNodeAction(source protocol.TextSource, wait protocol.Wait) (action, error) {
	q, err := parseQuery(*cmp.Or(st.Fill, st.Check, st.Uncheck))
	node := protocol.NodeArgs{NodeQuery: q.NodeQuery, Nth: q.Nth, Locator: q.Locator, Wait: wait}
	switch {
	case err != nil:
		return nil, err
	case q.Text != "" || !q.Given() && q.Locator == nil:
		return nil, protocol.Usagef("fill and check need a node of the tree, as ref=... or role=...; in a program with no tree, use type and press")
	case st.Check != nil:
		return newCallAction(protocol.CheckNode, node)
	case st.Uncheck != nil:
		return newCallAction(protocol.UncheckNode, node)
	case st.Value == nil:
		return nil, protocol.Usagef("fill needs a value")
	}
	return newCallAction(protocol.Fill, protocol.FillArgs{Text: *st.Value, TextSource: source, NodeArgs: node})
}

func parseSize(text string) (size protocol.Size, err error) {
	if _, err := fmt.Sscanf(strings.ToLower(text)+"\n", "%dx%d\n", &size.Cols, &size.Rows); err != nil {
		return size, protocol.Usagef("invalid size '%s': expected COLSxROWS, such as 100x30", text)
	}
	return size, nil
}
