// The testing helpers fail a test on anything unexpected.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { ExpectationError } from "brisk-tui-test";
import { closeAllTracked, createTerminal, fixtures, withTerminal } from "brisk-tui-test/test";
import "./setup.js";

const program = ["sh", "-c", "echo ready; read line; kill -SEGV $$"];
const unexpectedDeath = { name: "ExpectationError", message: /died with exit code 139/ };

async function crashTerminal(terminal) {
  await terminal.getByText("ready").expect();
  await terminal.press("Enter");
}

test("a crash after the last assertion fails the test", async () => {
  await assert.rejects(withTerminal({ program }, crashTerminal), unexpectedDeath);
  const useFixture = async (tui) => crashTerminal(await tui.open({ program }));
  await assert.rejects(fixtures.tui({ task: { name: "crash" } }, useFixture), unexpectedDeath);
  await crashTerminal(await createTerminal({ program }));
  await assert.rejects(closeAllTracked(), unexpectedDeath);
  await withTerminal({ program, strict: false }, crashTerminal);
});

test("a key for an exited program is an error, or without strict a warning", async () => {
  const pressAfterExit = async (terminal) => {
    await terminal.waitExit();
    await terminal.press("q");
  };
  await assert.rejects(withTerminal({ program: ["true"] }, pressAfterExit), ExpectationError);
  const warning = once(process, "warning");
  await withTerminal({ program: ["true"], strict: false }, pressAfterExit);
  assert.equal((await warning)[0].name, "TuiTestWarning");
});

test("for and allowBlank", () =>
  withTerminal({ program: ["sh", "-c", "echo ready; read line; sleep 0.1; printf '\\033[2J'; cat"] }, async (terminal) => {
    await terminal.getByText("ready").expect({ for: 20 });
    await terminal.press("Enter");
    await assert.rejects(terminal.getByText("ready").expect({ for: 60_000, timeout: 200 }), ExpectationError);
    await assert.rejects(terminal.expectSnapshot("blank", { update: true, timeout: 300 }), /blank/);
    assert.equal(await terminal.expectSnapshot("blank", { update: true, allowBlank: true }), "written");
  }));
