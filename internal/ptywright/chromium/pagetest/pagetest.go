// Package pagetest tests HTML pages in Chromium, with the DevTools client that
// browser flows use. Each method fails the test on an error, and so does an
// uncaught exception in the page.
package pagetest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/internal/ptywright/chromium"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

const (
	callTimeout  = time.Minute
	pollInterval = 10 * time.Millisecond
)

const collectExceptionsScript = `window.uncaughtExceptions = [];
addEventListener("error", event => uncaughtExceptions.push(event.error?.stack ?? event.message));
addEventListener("unhandledrejection", event => uncaughtExceptions.push(String(event.reason?.stack ?? event.reason)));`

// Page is a page in a browser of its own, which is closed when the test ends.
type Page struct {
	t    testing.TB
	page *chromium.Page
}

// Open loads html from a file, in a viewport of 1440 by 900 pixels with the light color scheme.
func Open(t testing.TB, html string) *Page {
	t.Helper()
	p, directory := &Page{t: t}, t.TempDir()
	path := filepath.Join(directory, "page.html")
	p.check(os.WriteFile(path, []byte(html), 0o600))
	browser, err := chromium.Start(t.Context(), protocol.Caller{Dir: directory, Env: os.Environ()}, chromium.Options{Executable: testenv.Need(t, "chromium")})
	p.check(err)
	t.Cleanup(browser.Close)
	p.call(func(ctx context.Context) (err error) {
		if p.page, err = browser.NewPage(ctx, chromium.Device{Width: 1440, Height: 900}, collectExceptionsScript); err != nil {
			return err
		}
		return p.page.Load(ctx, "file://"+filepath.ToSlash(path))
	})
	t.Cleanup(func() {
		var exceptions []string
		if p.Evaluate("window.uncaughtExceptions", &exceptions); len(exceptions) > 0 {
			t.Errorf("uncaught exceptions in the page:\n%s", strings.Join(exceptions, "\n"))
		}
	})
	p.SetColorScheme("light")
	p.WaitUntil(`location.protocol === "file:" && document.readyState === "complete"`)
	return p
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// call does not use the test's context, which is cancelled before cleanup functions run.
func (p *Page) call(action func(context.Context) error) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	p.check(action(ctx))
}

// Evaluate runs JavaScript, and stores its value in result unless that is nil.
func (p *Page) Evaluate(script string, result any) {
	p.t.Helper()
	if result == nil {
		result = new(any)
	}
	p.call(func(ctx context.Context) error { return p.page.Evaluate(ctx, script, result) })
}

// WaitUntil waits until a JavaScript expression is truthy. The expression
// refers to args as a, b and c.
func (p *Page) WaitUntil(condition string, args ...any) {
	p.t.Helper()
	encodedArgs, err := protocol.Marshal(append([]any{}, args...))
	p.check(err)
	script := fmt.Sprintf("((a, b, c) => Boolean(%s))(...%s)", condition, encodedArgs)
	for deadline := time.Now().Add(callTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		var satisfied bool
		if p.Evaluate(script, &satisfied); satisfied {
			return
		}
	}
	var text string
	p.Evaluate("document.body?.innerText", &text)
	p.t.Fatalf("timed out waiting for %s with arguments %s; page text:\n%s", condition, encodedArgs, text)
}

// WaitForText waits until the first element that matches a CSS selector contains text.
func (p *Page) WaitForText(selector, text string) {
	p.t.Helper()
	p.WaitUntil("document.querySelector(a)?.textContent.includes(b)", selector, text)
}

// Click clicks the center of the first element that matches a selector, once it
// is visible. A selector that starts with "/" is XPath, and any other is CSS.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.WaitUntil(`(window.clickTarget = a.startsWith("/") ? document.evaluate(a, document).iterateNext() : document.querySelector(a))?.checkVisibility()`, selector)
	var center [2]float64
	p.Evaluate(`{
		clickTarget.scrollIntoView({block: "nearest", behavior: "instant"});
		const box = clickTarget.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, &center)
	p.call(func(ctx context.Context) error { return p.page.Click(ctx, center[0], center[1]) })
}

// Press presses keys in order. They have Playwright's names, such as ArrowUp or Control+C.
func (p *Page) Press(names ...string) {
	p.t.Helper()
	for _, name := range names {
		key, err := chromium.ParseKey(name)
		p.check(err)
		p.call(func(ctx context.Context) error { return p.page.Press(ctx, key) })
	}
}

// Type presses the key of each character of text.
func (p *Page) Type(text string) {
	p.t.Helper()
	for _, character := range text {
		p.call(func(ctx context.Context) error { return p.page.Type(ctx, character) })
	}
}

// SetColorScheme sets prefers-color-scheme to "light" or "dark".
func (p *Page) SetColorScheme(scheme string) {
	p.t.Helper()
	p.call(func(ctx context.Context) error { return p.page.SetColorScheme(ctx, scheme) })
}
