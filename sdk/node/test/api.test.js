// Each method's arguments reach the engine, and its result comes back in the documented shape.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { ExpectationError, getRecording, NoSessionError, sessions, TuiTest, uniqueSession, UsageError } from "brisk-tui-test";
import * as testing from "brisk-tui-test/test";
import "./setup.js";

/** Returns a terminal whose program has printed output, and echoes its input. */
async function startWithOutput(output, options) {
  const terminal = TuiTest.ephemeral("startWithOutput", options);
  await terminal.run("sh", ["-c", `stty raw -echo; printf '${output}$'; cat -v`], { cols: 200 });
  await terminal.getByText("$").wait({ timeout: Infinity });
  return terminal;
}

test("open uses its options and the current environment", async () => {
  await sessions();
  Object.assign(process.env, { LATE: "set", GONE: "set" });
  mkdirSync("sub");
  const terminal = TuiTest.ephemeral(undefined, { profile: { colors: { brightRed: "#102030" } }, timeouts: { text: 1 } });
  const options = { shell: "bash", noRc: true, cwd: "sub", env: [["N", 3]], unsetEnv: ["GONE"], redactPatterns: [/HUNTER\d/i] };
  const opened = await terminal.open({ ...options, timeouts: { idle: 7 }, waitReady: true, retries: 1 });
  assert.equal((await terminal.exec("echo $LATE $N x$GONE")).output, "set 3 x");
  assert.doesNotMatch((await terminal.exec("echo hunter2")).output, /hunter2/);
  assert.equal(await terminal.getCwd(), resolve("sub"));
  const { timeouts } = await terminal.state();
  assert.deepEqual([timeouts.idle, timeouts.text], [7, 5000]);
  await terminal.expectColors({ palette: [[9, "#102030"]], timeout: 5000 });
  await assert.rejects(terminal.getByText("absent").wait(), /after 1ms/);
  assert.notEqual((await terminal.restart({ gracefulTimeout: 0 })).shell_pid, opened.shell_pid);
  await terminal[Symbol.asyncDispose]();
  assert.deepEqual(await sessions(), []);
});

test("keys and the mouse", async () => {
  const terminal = await startWithOutput("\\033[?1003;1006;1004hOK");
  await terminal.keyboard.down("a");
  await terminal.keyboard.repeat("a");
  await terminal.keyboard.up("a");
  await terminal.write(Uint8Array.of(0xff));
  await terminal.focus("out");
  await terminal.mouse.click(1, 2, { button: "right", ctrl: true });
  await terminal.mouse.click(null, null, { onText: "OK", button: 1 });
  await terminal.mouse.move(4, 4);
  await terminal.mouse.down(5, 5);
  await terminal.mouse.up(5, 5);
  await terminal.mouse.scroll("up", { amount: 1 });
  await terminal.mouse.drag(0, 0, 1, 0);
  await terminal.getByText("OK").click({ alt: true });
  for (const sent of ["aaM-^?^[[O", "<18;2;3M", "<1;", "<35;5;5M", "<0;6;6M", "<0;6;6m", "<64;1;1M", "<32;2;1M", "<8;"]) {
    await terminal.expectStream(sent);
  }
  await terminal.signal("sigterm");
  await terminal.expectExitCode(143);
});

test("the terminal's state", async () => {
  const terminal = await startWithOutput("\\033]2;Title\\007\\007\\033]52;c;Y29weQ==\\007\\033[?25l\\033[4:3;38;5;9m世\\033[m");
  const read = [terminal.getTitle(), terminal.getClipboard(), terminal.getBellCount()];
  assert.deepEqual(await Promise.all(read), ["Title", "copy", 1]);
  assert.equal((await terminal.getBellEvents())[0].sequence, 1);
  assert.equal((await terminal.getCursor()).x, 3);
  assert.deepEqual(await terminal.cells(0, 0, 200, 30), (await terminal.call("cells", { w: 200, h: 30 })).cells);
  assert.equal((await terminal.getByStyle({ foreground: 9, underlineStyle: "curly" }).location()).text, "世");
  await terminal.waitBell();
  await terminal.waitTitle("other", { not: true });
  await terminal.waitClipboard(/COPY/gi);
  await terminal.expectBellCount(1);
  await terminal.expectMode("cursor_visible", false);
  await terminal.expectCursor({ x: 3, visible: false });
  await terminal.expectProgress({ state: "none" });
  await terminal.setColorScheme("light");
  await terminal.expectColors({ background: "#ffffff" });
  await terminal.kill();
  await terminal.waitExit();
});

test("history", async () => {
  const shell = await testing.createTerminal({ shell: "bash" });
  assert.equal((await shell.exec("seq 100", { tail: 2 })).output, "99\n100");
  await shell.waitReady();
  assert.equal(await shell.getCommand(), "seq 100");
  assert.equal(await shell.getByText(/^1$/, { full: true }).count(), 1);
  await shell.scroll(5);
  await shell.scroll(-2);
  assert.equal((await shell.getViewport()).offset, 3);
  await shell.scrollToTop();
  assert.equal(await shell.text({ region: { y: 1, w: 5, h: 2 } }), "1\n2");
  await shell.scrollToBottom();
  await shell.submit("echo fresh");
  await shell.waitCommand();
  assert.equal(await shell.read({ grep: /^FRESH/i }), "fresh");
  await testing.closeAllTracked();
  assert.deepEqual(await sessions(), []);
});

test("composed locators", async () => {
  const terminal = await startWithOutput("ab \\033]8;;http://x\\007cd\\033]8;;\\007 \\033[1mef\\033[m ");
  const [words, link] = [terminal.getByText(/[a-z]+/), terminal.getByLink("http://x")];
  const getTexts = async (locator) => Promise.all((await locator.all()).map(async (match) => (await match.location()).text));
  assert.deepEqual(await getTexts(words), ["ab", "cd", "ef"]);
  assert.deepEqual(await getTexts(words.and(terminal.getByStyle({ bold: true }))), ["ef"]);
  assert.deepEqual(await getTexts(words.getByLink("http://x").filter({ has: link })), ["cd"]);
  assert.deepEqual(await getTexts(words.filter({ hasNot: link }).first()), ["ab"]);
  assert.deepEqual(await getTexts(words.nth(0).any().unique().last()), ["ef"]);
  await words.highlight();
});

test("snapshots take masks", async () => {
  const terminal = await startWithOutput("took 12ms");
  await assert.rejects(terminal.expectSnapshot("timed"), /TUI_TEST_UPDATE=1/);
  assert.equal(await terminal.expectSnapshot("timed", { mask: /\d+ms/, includeStyle: true, update: true }), "written");
  assert.equal(
    await (await startWithOutput("took 34ms")).expectSnapshot("timed", { mask: ["\\d+ms"], includeStyle: true }),
    "passed",
  );
  await terminal.waitIdle({ mask: "ms" });
});

test("screenshots and recordings", async () => {
  const shell = TuiTest.ephemeral();
  await shell.open({ shell: "bash" });
  await shell.startRecording("run.cast", { idleTimeLimit: 1 });
  await shell.exec("echo recorded");
  await shell.mark("done");
  assert.match(readFileSync(await shell.stopRecording(), "utf8"), /recorded/);
  assert.match(readFileSync(await shell.screenshot("screen.svg", { zoom: 2 }), "utf8"), /recorded/);
  assert.equal(await shell.screenshot(), await shell.text());
  assert.ok(existsSync((await shell.saveTrace("run.tuitrace")).trace));
  await shell.close();
  assert.match(await getRecording(shell.session), /recorded/);
  await assert.rejects(getRecording("never-opened"), NoSessionError);
});

test("a failure has details, artifacts and the caller in its stack", async () => {
  const terminal = await startWithOutput("one one ", { artifacts: { dir: "failures", includeRecording: true } });
  await assert.rejects(
    async () => await terminal.getByText("one").unique().expect({ timeout: 0 }),
    (error) => {
      assert.ok(error instanceof ExpectationError);
      assert.match(error.stack, /^ExpectationError: locator\.expect: .*api\.test\.js/s);
      assert.deepEqual([error.exitCode, error.details.reason], [1, "locator_ambiguous"]);
      assert.match(error.terminal.text, /one one/);
      return existsSync(error.terminal.screenshot) && existsSync(error.artifact.recording);
    },
  );
});

test("withTerminal takes the defaults, and keeps the trace of a function that throws", async (t) => {
  testing.setTerminalDefaults({ program: ["cat"], cols: 33, rows: 9, trace: { mode: "on-failure", directory: "traces" } });
  t.after(testing.resetTerminalDefaults);
  assert.deepEqual(await testing.withTerminal({ rows: 4, cols: undefined }, (terminal) => terminal.getSize()), {
    cols: 33,
    rows: 4,
  });
  const printed = t.mock.method(console, "error", () => {}).mock;
  await assert.rejects(
    testing.withTerminal({}, () => assert.fail("on purpose")),
    /on purpose/,
  );
  assert.match(printed.calls[0].arguments[0], /^Report: .*traces.*html$/m);
  assert.deepEqual([readdirSync("traces").length, testing.trackedCount(), await sessions()], [1, 0, []]);
  assert.equal(uniqueSession("x".repeat(99)).length, 64);
  assert.equal(testing.terminalSnapshot(" a \n\nb\t\n \n"), " a\n\nb");
});

test("the fixture shows the screen of a test that its runner timed out", async (t) => {
  const printed = t.mock.method(console, "error", () => {}).mock;
  const logged = t.mock.method(console, "log", () => {}).mock;
  for (const errors of [undefined, [new Error("Test timed out in 5000ms.")]]) {
    await testing.fixtures.tui({ task: { name: "a test", result: { errors } } }, async (tui) => {
      await (await tui.run("sh", ["-c", "echo stuck; cat"])).getByText("stuck").expect();
    });
  }
  assert.deepEqual([printed.callCount(), readdirSync("test-results/tui-test/traces").length, await sessions()], [1, 1, []]);
  assert.match(printed.calls[0].arguments[0], /^stuck$/m);
  assert.match(logged.calls[0].arguments[0], /^Trace: .*test-results/m);
});

test("an option under the engine's name for it is not dropped", async () => {
  const terminal = await startWithOutput("plain hunter2", { redactPattern: ["hunter."], profile: { timeouts: { text: 20 } } });
  const plain = terminal.getByText("plain");
  assert.doesNotMatch(await terminal.text(), /hunter2/);
  await assert.rejects(plain.wait({ not: true }), /after 20ms/);
  await assert.rejects(plain.getByStyle({ fg: "red", bold: false }).expect(), ExpectationError);
  await assert.rejects(terminal.expectMode("cursor_visible", true, { off: true }), ExpectationError);
  await assert.rejects(terminal.expectCursor({ y: 0, hidden: true }), ExpectationError);
});

test("a timeout may be infinite wherever it is given", async () => {
  const terminal = await testing.createTerminal({ program: ["cat"], timeouts: { text: Infinity } });
  assert.ok((await terminal.state()).timeouts.text > 1e9);
  await testing.closeAllTracked();
});

test("a call that outlives its test asks for the missing await", async () => {
  let outlived;
  await testing.withTerminal({ program: ["cat"] }, (terminal) => {
    outlived = assert.rejects(terminal.getByText("absent").expect(), /`await` missing/);
  });
  await outlived;
});

test("invalid calls are rejected, and the session stays open", async () => {
  const terminal = await startWithOutput("alive");
  const text = terminal.getByText("a");
  for (const [invalidCall, error] of [
    [() => new TuiTest("x", { timeouts: { txet: 1 } }), TypeError],
    [() => terminal.getByStyle({}), TypeError],
    [() => text.nth(-1), TypeError],
    [() => text.filter({}), TypeError],
    [() => text.or(new TuiTest().getByText("b")), TypeError],
    [() => text.wait({ state: "gone" }), TypeError],
    [() => terminal.screenshot(null, { zoom: 2 }), TypeError],
    [() => terminal.expectExitCode(), TypeError],
    [() => text.filter({ has: text, hasNotText: "a" }), TypeError],
    [() => terminal.close({ faild: true }), TypeError],
    [() => text.expect(false), /object of options, got false/],
    [() => text.wait("hidden"), /object of options, got "hidden"/],
    [() => terminal.expectMode("cursor_visible", { on: false }), TypeError],
    [() => terminal.waitIdle(500), UsageError],
    [() => terminal.waitExit(500), UsageError],
    [() => text.expect({ timeout: "5s" }), /timeout is not a number/],
    [() => terminal.expectCursor({ x: NaN, y: 0 }), /x is not a number/],
    [() => terminal.type(undefined), /expected text, got undefined/],
    [() => terminal.getByText(42), /expected text, got 42/],
    [() => text.getByLink(undefined), UsageError],
    [() => testing.createTerminal({ program: [undefined] }), UsageError],
    [() => text.expect({ negate: true }), UsageError],
    [() => terminal.open({ colls: 1 }), UsageError],
    [() => terminal.write("x".repeat(32 << 20)), UsageError],
  ]) {
    await assert.rejects(async () => invalidCall(), error, String(invalidCall));
  }
  await terminal.getByText("alive").expect();
});
