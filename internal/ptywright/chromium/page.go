package chromium

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// Device is the screen that is emulated for a page.
type Device struct {
	Width, Height int
	Scale         float64
	Mobile, Touch bool
}

// Page is a tab that shares no cookies or storage with any other.
type Page struct {
	conn             *conn
	session, context string
}

// NewPage opens a blank page. Any script runs first in each document that it loads.
func (b *Browser) NewPage(ctx context.Context, d Device, script string) (*Page, error) {
	var ids struct{ BrowserContextID, TargetID, SessionID string }
	var err error
	call := func(method string, params object) {
		if err == nil {
			err = b.conn.call(ctx, ids.SessionID, method, params, &ids)
		}
	}
	call("Target.createBrowserContext", nil)
	call("Target.createTarget", object{"url": "about:blank", "browserContextId": ids.BrowserContextID, "newWindow": true})
	call("Target.attachToTarget", object{"targetId": ids.TargetID, "flatten": true})
	call("Page.enable", nil)
	call("Page.addScriptToEvaluateOnNewDocument", object{"source": script})
	call("Emulation.setDeviceMetricsOverride", object{"width": d.Width, "height": d.Height, "deviceScaleFactor": cmp.Or(d.Scale, 1), "mobile": d.Mobile})
	call("Emulation.setTouchEmulationEnabled", object{"enabled": d.Touch})
	call("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	return &Page{b.conn, ids.SessionID, ids.BrowserContextID}, err
}

func (p *Page) call(ctx context.Context, method string, params object, result any) error {
	return p.conn.call(ctx, p.session, method, params, result)
}

// Close closes the page.
func (p *Page) Close(ctx context.Context) error {
	return p.conn.call(ctx, "", "Target.disposeBrowserContext", object{"browserContextId": p.context}, nil)
}

// Load returns once the document has begun to arrive.
func (p *Page) Load(ctx context.Context, url string) error {
	var reply struct{ ErrorText string }
	if err := p.call(ctx, "Page.navigate", object{"url": url}, &reply); err != nil || reply.ErrorText == "" {
		return err
	}
	return errors.New(reply.ErrorText)
}

// SetColorScheme sets the page's prefers-color-scheme to "light" or "dark".
func (p *Page) SetColorScheme(ctx context.Context, scheme string) error {
	return p.call(ctx, "Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

// ScriptError is an exception in the page.
type ScriptError string

func (t ScriptError) Error() string { return string(t) }

// Evaluate stores the value of an expression, by way of JSON.
func (p *Page) Evaluate(ctx context.Context, expression string, value any) error {
	var reply struct {
		Result           struct{ Value jsontext.Value }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	if err := p.call(ctx, "Runtime.evaluate", object{"expression": expression, "returnByValue": true}, &reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		message, _, _ := strings.Cut(reply.ExceptionDetails.Exception.Description, "\n")
		return ScriptError(message)
	}
	if reply.Result.Value == nil {
		return nil
	}
	return protocol.Unmarshal(reply.Result.Value, value)
}

// Click clicks a point of the viewport, in CSS pixels.
func (p *Page) Click(ctx context.Context, x, y float64) error {
	for _, event := range []object{
		{"type": "mouseMoved"},
		{"type": "mousePressed", "button": "left", "buttons": 1, "clickCount": 1},
		{"type": "mouseReleased", "button": "left", "clickCount": 1},
	} {
		event["x"], event["y"] = x, y
		if err := p.call(ctx, "Input.dispatchMouseEvent", event, nil); err != nil {
			return err
		}
	}
	return nil
}

// Screenshot returns a PNG of the viewport, or of the whole page.
func (p *Page) Screenshot(ctx context.Context, whole bool) ([]byte, error) {
	params := object{"format": "png"}
	if whole {
		var metrics struct{ CSSContentSize object }
		if err := p.call(ctx, "Page.getLayoutMetrics", nil, &metrics); err != nil || metrics.CSSContentSize == nil {
			return nil, fmt.Errorf("cannot measure the page: %w", err)
		}
		metrics.CSSContentSize["scale"] = 1
		params["clip"], params["captureBeyondViewport"] = metrics.CSSContentSize, true
	}
	var reply struct{ Data []byte }
	err := p.call(ctx, "Page.captureScreenshot", params, &reply)
	return reply.Data, err
}
