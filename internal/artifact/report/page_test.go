package report_test

import (
	"fmt"
	"net/url"
	"testing"

	"tuitest.example/tui-test/internal/ptywright/chromium/pagetest"
)

func TestPage(t *testing.T) {
	t.Parallel()
	html := buildPage(t)
	t.Run("Firefox", func(t *testing.T) {
		t.Parallel()
		runInFirefox(t, html, firefoxChecks)
	})
	t.Run("Chromium", func(t *testing.T) {
		t.Parallel()
		p := pagetest.Open(t, html)
		for _, check := range []func(*pagetest.Page){
			checkFailure, checkMarkup, checkLargeDiff, checkDiffKinds, checkSearch, checkPlayback, checkURL, checkTestList, checkTheme,
		} {
			check(p)
		}
	})
}

func openTest(p *pagetest.Page, name string) {
	p.Evaluate(fmt.Sprintf("location.hash = %q", "test="+url.QueryEscape("tests/integration/"+name)), nil)
	p.WaitForText("h1", name)
}

func search(p *pagetest.Page, text string) {
	p.Press("Escape", "/", "Control+A")
	p.Type(text)
}

const (
	marksEqual = `[...document.querySelectorAll(".mark")].map(n => n.style.left + "+" + n.style.width).join() === a`
	// isVisible defines a function that reports whether nothing clips or covers an element's center.
	isVisible = `(selector => { const node = document.querySelector(selector), box = node.getBoundingClientRect();
		return node.closest(".grid, .gutter").contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)); })`
	fontSize = `parseFloat(getComputedStyle(document.querySelector(".actual .grid")).fontSize)`
)

func checkFailure(p *pagetest.Page) {
	p.WaitForText(".failure", "snapshot mismatch")
	p.WaitForText(".command", "tui-test test crash.tui")
	p.WaitForText(".expected", "Saved 3 of 3")
	p.WaitForText(".actual", "Saved 0 of 3")
	p.WaitForText(".panel", "1 cell differs")
	p.WaitUntil(marksEqual, "6ch+1ch,6ch+1ch")

	// The snapshot has no styles, but the actual screen has.
	p.Click(`//figure[contains(@class, "actual")]//span[text()="Saved"]`)
	p.WaitForText(".actual .inspector", "row 2, col 2“v” U+0076fg red, bold")
	p.Press("ArrowRight")
	p.WaitForText(".actual .inspector", "col 3“e”")
	p.Click(".expected .row")
	p.WaitForText(".expected .inspector", "its style was not recorded")

	p.Press("Escape", "ArrowUp")
	p.WaitForText(".step[aria-selected=true]", "wait exit")
	p.WaitUntil(`!document.querySelector(".terminal").textContent.includes("Saved")`)
	p.WaitUntil(`getComputedStyle(document.querySelector(".terminal:last-child .row:nth-child(3) span")).color === "rgb(205, 0, 0)"`)
}

func checkMarkup(p *pagetest.Page) {
	p.WaitForText(".terminal:last-child .grid", markup)
	p.WaitForText(".terminal:last-child .title", markup)
	p.WaitForText(".tests a:last-child", markup)
	openTest(p, markup)
	p.WaitForText("main", "it has no console examples")
	p.WaitUntil(`!window.ran && !document.querySelector("img")`)
}

func checkLargeDiff(p *pagetest.Page) {
	openTest(p, "large.tui")
	p.WaitForText(".position", "row 41, col 170")
	isInView := fmt.Sprintf(`[".expected .mark", ".actual .mark", ".actual .gutter .marked"].every(%s)`, isVisible)
	p.WaitUntil(fontSize + " === 11 && " + isInView)
	p.Click(`[aria-label="Zoom in"]`)
	p.Press("+")
	p.WaitUntil(fontSize + " > 17 && " + isInView)
	p.Evaluate(`document.querySelector(".actual .viewport").scrollTo(30, 40)`, nil)
	p.WaitUntil(`document.querySelector(".expected .viewport").scrollLeft === 30`)
	p.Press("0")
	p.WaitUntil(fontSize + " === 11 && " + isInView)
}

func checkDiffKinds(p *pagetest.Page) {
	for name, difference := range map[string]string{"title.tui": `title: expected "old", actual "new"`, "size.tui": "size: expected 40x3, actual 50x3"} {
		openTest(p, name)
		p.WaitForText(".difference", difference)
		p.WaitUntil(marksEqual+` && !document.querySelector(".panel").textContent.includes("cells differ")`, "")
	}
	openTest(p, "cells.tui")
	p.WaitUntil(marksEqual, "1ch+2ch,0ch+2ch,1ch+2ch,0ch+2ch")
	p.WaitUntil(`[...document.querySelectorAll(".mark")].map(n => getComputedStyle(n)).every(s => s.backgroundColor === a && s.outlineStyle === "solid")`, "rgba(0, 0, 0, 0)")
	openTest(p, "region.tui")
	p.Click(`//figure[contains(@class, "actual")]//span[text()="total"]`)
	p.WaitForText(".actual .inspector", "underline")
}

func checkSearch(p *pagetest.Page) {
	openTest(p, "crash.tui")
	search(p, "expired\n")
	p.WaitForText(".single .grid", "token expired")
	p.Click(".pin.crash")
	p.WaitForText(".single .grid", "Saved 0 of 3")

	openTest(p, "sessions.tui")
	p.Click(".failure .link")
	p.WaitForText(".output mark", "panic: 1,2,3")
	search(p, "Size\n") // in the other session, which a restart replaced
	p.WaitForText(".sessions [aria-pressed=true]", "default (2)")
	p.Click("[data-tab=output]")
	p.WaitForText(".output", "Name Size\nTotal\nQuit\n")
	search(p, "needle")
	p.WaitForText(".matches p", "500 in the output; listing the first 200")
	p.Click(".more")
	p.WaitUntil(`document.querySelectorAll(".match").length === 400`)
	search(p, "absent")
	p.WaitUntil(`document.querySelector(".matches").textContent === "No matches"`)

	openTest(p, "flood.tui")
	search(p, "early")
	p.WaitForText(".matches .incomplete", "its output was cut")
}

func checkPlayback(p *pagetest.Page) {
	// recordedScreens gets each screen that the page shows from now on.
	const recordScreens = `window.recordedScreens = [];
		new MutationObserver(() => recordedScreens.push(document.querySelector(".grid").textContent)).observe(document.querySelector(".panel"), {childList: true}); 0`
	const hasFinished = `recordedScreens.at(-1)?.includes("got three") && document.querySelector(".play").ariaLabel === "Play"`
	openTest(p, "steps.tui")
	p.Click(`//code[text()="submit two"]`)
	p.Click("[data-tab=playback]")
	p.Evaluate(recordScreens, nil)
	p.Click(".play")
	p.WaitUntil(hasFinished + ` && recordedScreens.every(s => s.includes("got one")) && !recordedScreens[0].includes("got two")`)

	// At the end there is nothing left to play, so it starts again.
	p.Evaluate("recordedScreens.length = 0", nil)
	p.Click(".play")
	p.WaitUntil(hasFinished + ` && !recordedScreens[0].includes("got")`)
}

func checkURL(p *pagetest.Page) {
	openTest(p, "sessions.tui")
	p.Click(".sessions button:last-child")
	p.Click("#step-0")
	p.Click("button.count.failed")
	p.Click("nav input")
	p.Type("ss")
	p.WaitUntil(`location.hash === a`, "#test=tests%2Fintegration%2Fsessions.tui&session=default+%282%29&step=1&tab=step&filter=ss&status=failed")
	p.Evaluate("window.isOldDocument = true; location.reload()", nil)
	p.WaitUntil(`!window.isOldDocument && document.querySelector("#step-0")?.ariaSelected === "true"`)
	p.WaitForText(".sessions [aria-pressed=true]", "default (2)")
	p.WaitUntil(`document.querySelector("nav input").value === "ss" && document.querySelectorAll(".tests a").length === 1`)

	p.Evaluate(`location.hash = "test=renamed.tui"`, nil)
	p.WaitForText("main", "This report has no test named “renamed.tui”")
}

func checkTestList(p *pagetest.Page) {
	const linkCount = `document.querySelectorAll(".tests a").length === a`
	openTest(p, "crash.tui")
	p.WaitForText(".prefix", "tests/integration/")
	p.WaitUntil(linkCount+` && [...document.querySelectorAll(".test-name")].every(n => n.scrollWidth <= n.clientWidth)`, 100)
	p.Click("button.count.failed")
	p.WaitUntil(linkCount, 7)
	p.Click("button.count.failed")
	p.WaitUntil(linkCount, 100)

	p.Click("nav input")
	p.Press("Tab", "ArrowDown")
	p.WaitForText("h1", "large.tui")
	p.Press("Tab")
	p.WaitUntil(`document.querySelector("main").contains(document.activeElement)`)
	p.Press("j")
	p.WaitForText("h1", "title.tui")
}

func checkTheme(p *pagetest.Page) {
	const hasBackground = `getComputedStyle(document.body).backgroundColor === a`
	p.WaitUntil(hasBackground, "rgb(246, 247, 249)")
	p.SetColorScheme("dark")
	p.WaitUntil(hasBackground, "rgb(15, 17, 21)")
	p.Press("t")
	p.WaitUntil(hasBackground, "rgb(246, 247, 249)")
}

// firefoxChecks covers the main paths: a diff, the inspector, zoom, search, playback, the URL and the status filter.
const firefoxChecks = `
const query = (selector) => document.querySelector(selector);
const waitForText = (selector, text) => waitUntil(() => query(selector)?.textContent.includes(text), selector + " to contain " + text);
const openTest = (name) => { location.hash = "test=tests/integration/" + name; return waitForText("h1", name); };

await waitForText(".panel", "1 cell differs");
const cell = [...document.querySelectorAll(".actual span")].find((span) => span.textContent === "Saved").getBoundingClientRect();
query(".actual .grid").dispatchEvent(new MouseEvent("click", {clientX: cell.x + 3, clientY: cell.y + 3}));
await waitForText(".actual .inspector", "fg red, bold");
query(".search").value = "expired";
query(".search").dispatchEvent(new Event("input"));
query(".match").click();
await waitForText(".single .grid", "token expired");
query(".play").click();
await waitForText(".single .grid", "Saved 0 of 3");

await openTest("large.tui");
await waitUntil(() => ` + fontSize + ` === 11 && [".actual .mark", ".actual .gutter .marked"].every(` + isVisible + `), "the first difference");
query("[aria-label='Zoom in']").click();
await waitUntil(() => ` + fontSize + ` > 13, "a larger font");
query("#step-0").click();
query("button.count.failed").click();
await waitUntil(() => location.hash.endsWith("step=1&tab=step&status=failed") && document.querySelectorAll(".tests a").length === 7, "the URL");
`
