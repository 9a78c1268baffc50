// The methods and options that programs for Microsoft's tui-test 0.1.2 use.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { ExpectationError, getRecording, InternalError, UsageError } from "brisk-tui-test";
import { createTerminal, TuiTest, withTerminal } from "brisk-tui-test/test";
import "./setup.js";

async function startWithOutput(output, options) {
  const terminal = TuiTest.ephemeral(undefined, options);
  await terminal.run("sh", ["-c", `printf '${output}$'; exec cat`], { cols: 12, rows: 3 });
  await terminal.getByText("$").expect();
  return terminal;
}

test("the screen, modes and colours", async () => {
  await using terminal = await startWithOutput("\\033]4;1;#010203\\007\\033[4h世\\n");
  const { utf8, cols, rows } = await terminal.packedScreen();
  assert.deepEqual([Buffer.from(utf8).toString().split("\n")[0], cols, rows], ["世" + " ".repeat(10), 12, 3]);
  assert.equal((await terminal.getModes()).insert, true);
  assert.deepEqual((await terminal.getColors()).palette, { 1: "#010203" });
  await assert.rejects(terminal.expectColors({ palette: { 1: "#010203" } }), TypeError);
  await terminal.expectSnapshot("screen", { update: true, cwd: "other" });
  assert.ok(existsSync("other/__snapshots__/screen.snap"));
});

test("a locator's style, parent and anchors", async () => {
  await using terminal = await startWithOutput("a ok\\nb \\033[1mok\\033[m\\n");
  const getRow = async (locator) => (await locator.location()).start.row;
  const ok = terminal.getByText("ok");
  assert.equal(await getRow(ok.first().withStyle({ bold: true })), 1);
  assert.equal(await getRow(terminal.getByText("ok", { matchStyle: { bold: false } })), 0);
  assert.equal(await getRow(ok.relativeTo(terminal.getByText("b"), "before")), 0);
  assert.equal(await getRow(terminal.getByText("ok", { scope: { after: { text: "ok", occurrence: { nth: 0 } } } })), 1);
  assert.equal((await ok.highlightMatches()).length, 2);
  assert.throws(() => ok.relativeTo(TuiTest.ephemeral().getByText("b")), TypeError);
  assert.throws(() => ok.or(ok).withStyle({ bold: true }), /composition nodes/);
});

test("interrupt cancels a pending wait", async () => {
  await using terminal = await startWithOutput("");
  const pending = assert.rejects(terminal.waitExit(), { name: "ExpectationError", message: /cancelled/ });
  await terminal.interrupt();
  await pending;
});

test("waitClipboard takes options alone, or any RegExp", async () => {
  await using terminal = await startWithOutput("\\033]52;c;YWFi\\007"); // "aab"
  await terminal.waitClipboard({ timeout: 5000 });
  await terminal.waitClipboard(/(a)\1(?=b)/g);
  await assert.rejects(terminal.waitClipboard(/(b)\1/, { timeout: 20 }), /does not match/);
});

test("pause, resume, and a style that is copied", async () => {
  const style = { canvasPadding: 0, font: { boldItalic: "serif" }, window: { titleBar: true, background: "#123456" } };
  await using terminal = TuiTest.ephemeral(undefined, { style, recording: { format: "cast3" } });
  style.window.background = "#000000";
  await terminal.run("cat");
  assert.match(readFileSync(await terminal.screenshot("screen.svg"), "utf8"), /#123456/);
  assert.match(await getRecording(terminal.session), /"version": ?3/);
  await terminal.startRecording("video.gif");
  await terminal.pauseRecording();
  await assert.rejects(terminal.pauseRecording(), UsageError);
  await terminal.resumeRecording();
  assert.ok(existsSync(await terminal.stopRecording()));
});

test("an execution context", async () => {
  const trace = { mode: "on-failure", directory: "context-traces" };
  await using terminal = await startWithOutput("", {
    context: { operationName: "login", diagnosticContext: { user: "alice" }, trace },
  });
  const error = await terminal
    .getByText("absent")
    .expect({ timeout: 0 })
    .catch((failure) => failure);
  assert.ok(error instanceof ExpectationError);
  assert.equal(error.details.operation, "login");
  assert.deepEqual(JSON.parse(readFileSync(error.artifact.manifest, "utf8")).context, { user: "alice" });
  await terminal.finishTrace(false);
  assert.ok(!existsSync(error.artifact.directory));
});

test("an unwritable trace fails close, unless the test failed", async (t) => {
  t.mock.method(console, "error", () => {});
  writeFileSync("file", "");
  const options = { program: ["cat"], trace: { mode: "on", directory: "file/traces" } };
  await assert.rejects(
    withTerminal(options, () => {}),
    InternalError,
  );
  await assert.rejects(
    withTerminal(options, () => Promise.reject(new RangeError())),
    RangeError,
  );
});

test("invalid options leave a live session open", async () => {
  await using terminal = await startWithOutput("");
  await assert.rejects(createTerminal({ session: terminal.session, timeouts: { text: -1 } }), TypeError);
  await assert.rejects(createTerminal({ session: terminal.session, cols: -1 }), UsageError);
  assert.equal((await terminal.state()).exited, null);
});

test("a worker thread shares the process's sessions", async () => {
  await using terminal = await startWithOutput("shared");
  const source = `
    import { parentPort, workerData } from "node:worker_threads";
    import { TuiTest } from "${import.meta.resolve("brisk-tui-test")}";
    parentPort.postMessage(await new TuiTest(workerData).text());`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`), { workerData: terminal.session });
  const [[text], [exitCode]] = await Promise.all([once(worker, "message"), once(worker, "exit")]);
  assert.deepEqual([text, exitCode], ["shared$", 0]);
});
