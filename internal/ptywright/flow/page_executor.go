package flow

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"tuitest.example/tui-test/internal/ptywright/chromium"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/protocol"
)

//go:embed page.js
var pageScript string

const (
	rootSelector = "[data-terminal-root]"
	// A page gives no sign that it has reacted to input, so an idle period is used instead.
	settleIdleDuration = 250 * time.Millisecond
	settleTimeout      = 2 * time.Second
	// snapshotTimeout bounds the wait for a page to match its baselines.
	snapshotTimeout = 5 * time.Second
)

// pageExecutor executes steps on a real page.
type pageExecutor struct {
	flow  *Flow
	page  *chromium.Page
	masks jstext.Masks

	seen      pageState
	shown     bool       // the last capture found a terminal
	before    *pageState // the state before the last input, until the page has reacted
	isSettled bool       // the last step waited for the page to settle
}

// openPage returns a page that shows a terminal, and a function that closes the page and its server.
func openPage(ctx context.Context, b *chromium.Browser, caller protocol.Caller, f *Flow, v Viewport, script string) (l *pageExecutor, end func(), err error) {
	l = &pageExecutor{flow: f}
	if l.masks, err = f.compileMasks(); err != nil {
		return l, func() {}, err
	}
	address, endServer, err := f.Launch.serve(ctx, caller, v)
	if err != nil {
		return l, endServer, err
	}
	limit := f.getTimeout(new(Step))
	loading, cancel := context.WithTimeout(ctx, limit+captureGracePeriod)
	defer cancel()
	l.page, err = b.NewPage(loading, chromium.Device{Width: v.Width, Height: v.Height, Scale: v.Scale, Mobile: v.Mobile, Touch: v.Touch}, script)
	end = func() {
		closing, cancel := context.WithTimeout(ctx, shutdownTimeout)
		defer cancel()
		_ = l.page.Close(closing) // otherwise it closes with the browser
		endServer()
	}
	if err == nil {
		err = l.page.Load(loading, address)
	}
	if err != nil {
		return l, end, failf("cannot load %s: %v", address, err)
	}
	return l, end, l.waitUntil(ctx, limit, address+" to show an element "+rootSelector, func() (bool, error) { return true, nil })
}

// callPageScript calls a function of page.js. Its value stays as it is if the page is between documents.
func (l *pageExecutor) callPageScript(ctx context.Context, call string, value any) error {
	err := l.page.Evaluate(ctx, pageScript+"."+call, value)
	if _, thrown := errors.AsType[chromium.ScriptError](err); thrown || errors.Is(err, chromium.ErrClosed) || ctx.Err() != nil {
		return err
	}
	return nil
}

func (l *pageExecutor) captureState(ctx context.Context) error {
	var seen *pageState
	err := l.callPageScript(ctx, "look()", &seen)
	l.seen, l.shown = *cmp.Or(seen, new(pageState)), seen != nil
	return err
}

// pollState captures the terminal until a condition holds.
func (l *pageExecutor) pollState(ctx context.Context, limit time.Duration, met func() (bool, error)) (bool, error) {
	return poll(ctx, limit, func(ctx context.Context) (bool, error) {
		if err := l.captureState(ctx); !l.shown {
			return false, err
		}
		return met()
	})
}

func (l *pageExecutor) waitUntil(ctx context.Context, limit time.Duration, what string, met func() (bool, error)) error {
	ok, err := l.pollState(ctx, limit, met)
	if ok || err != nil {
		return err
	}
	return failf("timed out after %v waiting for %s", limit, what)
}

// settle waits for the page to finish drawing. One that never does is captured as it is.
func (l *pageExecutor) settle(ctx context.Context) error {
	var page stabilityTimer[string]
	_, err := l.pollState(ctx, settleTimeout, func() (bool, error) { return page.update(l.seen.Raw) >= settleIdleDuration, nil })
	l.before = nil
	return err
}

func (l *pageExecutor) execute(ctx context.Context, c stepContext) (frame Frame, err error) {
	if c.isInput() {
		if err := l.runWithTimeout(ctx, c, l.captureState); err != nil { // the page may have drawn since the last capture
			return frame, err
		}
		l.before = new(l.seen)
	}
	switch c.Type {
	case "waitForText":
		err = l.waitForText(ctx, c)
	case "waitForStableDom":
		var page stabilityTimer[string]
		quiet := protocol.Millis(*cmp.Or(c.QuietMS, new(int64(350))))
		err = l.waitUntil(ctx, l.flow.getTimeout(c.Step), "the DOM to be still for "+quiet.String(), func() (bool, error) { return page.update(l.seen.Raw) >= quiet, nil })
		l.before = nil
	case "snapshot":
		return l.snapshot(ctx, c)
	case "typeText":
		err = l.typeText(ctx, c)
	case "pressKey":
		err = l.runWithTimeout(ctx, c, func(ctx context.Context) error { return l.page.Press(ctx, c.key) })
	case "click":
		err = l.click(ctx, c, c.Selector, c.getText())
	case "sleep":
		err = process.Sleep(ctx, protocol.Millis(*c.MS))
	}
	if l.isSettled = c.Type == "waitForStableDom"; err == nil && !c.readsTerminal() {
		return frame, nil
	}
	frame, maskErr := l.seen.buildFrame(l.masks)
	if err = cmp.Or(err, maskErr); err == nil {
		shown, _ := c.expectedPattern.Matches(frame.TerminalText) // the pattern has just run on similar text
		frame.Masked = !shown
	}
	return frame, err
}

// runWithTimeout bounds one request to the page.
func (l *pageExecutor) runWithTimeout(ctx context.Context, c stepContext, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, l.flow.getTimeout(c.Step))
	defer cancel()
	return request(ctx)
}

func (l *pageExecutor) waitForText(ctx context.Context, c stepContext) error {
	if l.before != nil {
		old, err := c.expectedPattern.Matches(normalizeText(l.before.getText()))
		if old {
			err = l.settle(ctx)
		}
		if l.before = nil; err != nil {
			return err
		}
	}
	return l.waitUntil(ctx, l.flow.getTimeout(c.Step), c.expectedPattern.String(), func() (bool, error) { return c.expectedPattern.Matches(normalizeText(l.seen.getText())) })
}

func (l *pageExecutor) snapshot(ctx context.Context, c stepContext) (frame Frame, err error) {
	if l.before != nil || c.accepts == nil && !l.isSettled {
		if err := l.settle(ctx); err != nil {
			return frame, err
		}
	}
	if _, err = l.pollState(ctx, min(l.flow.getTimeout(c.Step), cmp.Or(protocol.Millis(c.TimeoutMS), snapshotTimeout)), func() (_ bool, err error) {
		frame, err = l.seen.buildFrame(l.masks)
		return c.accepts == nil || c.accepts(frame), err
	}); err == nil && frame.DOMHash == "" {
		err = failf("the page no longer has an element %s", rootSelector)
	}
	if err == nil && slices.Contains(l.flow.getTargets(c.Step), "screenshot") {
		err = l.runWithTimeout(ctx, c, func(ctx context.Context) (err error) {
			frame.screenshot, err = l.page.Screenshot(ctx, c.FullPage)
			return err
		})
	}
	return frame, err
}

func (l *pageExecutor) typeText(ctx context.Context, c stepContext) error {
	text, err := c.getText(), l.click(ctx, c, rootSelector, "")
	if c.Enter {
		text += "\r"
	}
	for _, character := range text {
		if err != nil {
			break
		}
		err = cmp.Or(
			l.runWithTimeout(ctx, c, func(ctx context.Context) error { return l.page.Type(ctx, character) }),
			process.Sleep(ctx, protocol.Millis(c.DelayMS)))
	}
	return err
}

func (l *pageExecutor) click(ctx context.Context, c stepContext, selector, text string) error {
	var at *struct{ X, Y float64 }
	if selector == "" && text == "" {
		at = &struct{ X, Y float64 }{*c.X, *c.Y}
	} else {
		call, limit := fmt.Sprintf("locate(%s, %s)", jsonfile.Compact(selector), jsonfile.Compact(text)), l.flow.getTimeout(c.Step)
		if found, err := poll(ctx, limit, func(ctx context.Context) (bool, error) {
			err := l.callPageScript(ctx, call, &at)
			return at != nil, err
		}); !found {
			return cmp.Or(err, failf("timed out after %v waiting for %q to be visible", limit, cmp.Or(selector, text)))
		}
	}
	return l.runWithTimeout(ctx, c, func(ctx context.Context) error { return l.page.Click(ctx, at.X, at.Y) })
}
