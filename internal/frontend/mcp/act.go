package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// defaultTimeoutMS is how long a command may run before its caller is answered.
const defaultTimeoutMS = 10000

type actArgs struct {
	Session string `json:"session"`
	Steps   []step `json:"steps"`
	Show    string `json:"show"`
	Format  string `json:"format"`
	Grep    string `json:"grep"`
	Tail    int    `json:"tail"`
	protocol.Wait
}

func (c *call) act(a *actArgs) error {
	look := protocol.LookArgs{Settle: true, RequireChange: len(a.Steps) == 0, Show: a.Show, Format: a.Format, Filter: protocol.Filter{Grep: a.Grep, Tail: a.Tail}}
	look.Timeout = cmp.Or(a.Timeout, new(int64(defaultTimeoutMS)))
	if err := checkLook(look); err != nil {
		return err
	}
	actions := make([]action, len(a.Steps))
	for i := range a.Steps { // validate every step before the first one runs
		var err error
		a.Steps[i].followsText = i > 0 && cmp.Or(a.Steps[i-1].Type, a.Steps[i-1].Paste, a.Steps[i-1].Raw) != nil
		if actions[i], err = a.Steps[i].compile(a.Wait); err != nil {
			c.setStep(i + 1)
			failure := protocol.AsError(protocol.AsUsage(err))
			failure.Localize(protocol.DialectMCP)
			return protocol.Usagef("%v\nno step was run", failure)
		}
	}
	c.selectSession(a.Session)
	select {
	case c.session.actSemaphore <- struct{}{}:
		defer func() { <-c.session.actSemaphore }()
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
	if err := c.findBaseline(&look, a.Steps); err != nil {
		return err
	}
	for i, action := range actions {
		if c.setStep(i + 1); len(actions) > 1 {
			c.report(fmt.Sprintf("step %d of %d", i+1, len(actions)))
		}
		if a.Steps[i].isInput() {
			c.session.ranCommand = false
		}
		if err := action(c); err != nil {
			return err
		}
		if i+1 < len(actions) {
			if err := c.reportStep(&look, a.Steps[i].isInput() && a.Steps[i+1].needsIdleProgram()); err != nil {
				return err
			}
		}
	}
	if c.setStep(0); len(a.Steps) > 0 && !a.Steps[len(a.Steps)-1].isInput() {
		look.Timeout = new(int64(protocol.LookAfterWaitTimeoutMS))
	}
	return c.addScreen(look)
}

// findBaseline finds the last revision that the client saw. It opens a session that the
// client has never used, but does not replace one that was closed.
func (c *call) findBaseline(look *protocol.LookArgs, steps []step) error {
	if look.Since = c.getSeenRevision(); look.Since != "" {
		return nil
	}
	statusOnly := protocol.LookArgs{Show: protocol.ShowNone}
	start, err := callSession(c, protocol.Look, statusOnly)
	types := len(steps) > 0 && slices.ContainsFunc([]*string{steps[0].Submit, steps[0].Type, steps[0].Paste}, func(v *string) bool { return v != nil })
	if protocol.KindOf(err) == protocol.KindNoSession && types && c.sessions.isUnused(c.session) {
		if err = c.spawn(&openArgs{}); err == nil {
			start, err = callSession(c, protocol.Look, statusOnly)
		}
	}
	look.OutputSince = start.Revision
	return err
}

// reportStep reports a command that a step has ended. If waitForIdle is set, it
// first waits until the program is ready for input.
func (c *call) reportStep(look *protocol.LookArgs, waitForIdle bool) error {
	a := *look
	if a.Show = protocol.ShowNone; !waitForIdle {
		a.Timeout = new(int64(0))
	}
	changes, err := callSession(c, protocol.Look, a)
	switch {
	case err != nil:
		return err
	case changes.Busy && waitForIdle:
		return protocol.Errorf(protocol.KindAssertion,
			"still running after %d ms, so the later steps were not sent; act with no steps to wait on, or press Ctrl+C", *a.Timeout).WithReason(protocol.ReasonTimedOut)
	case changes.Command != nil:
		c.addLines(fmt.Sprintf("step %d: %s", c.getStep(), strings.Join(changes.Command.Lines(), "\n")))
		c.recordExit(changes, a.Grep)
		look.Since, look.OutputSince = changes.Revision, ""
	}
	return nil
}
