// Workspaces, snapshots under Vitest, and retried blocks.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { createWorkspace, NoSessionError, TuiTest, waitUntilPasses } from "brisk-tui-test";
import "./setup.js";

test("a workspace keeps a program's files from the originals", async () => {
  writeFileSync("notes.txt", "original");
  const workspace = await createWorkspace(["notes.txt"]);
  const terminal = TuiTest.ephemeral();
  await terminal.run("sh", ["-c", "echo changed >> notes.txt; echo saved > ~/note; read x"], { workspace });
  await terminal.expectFile("notes.txt", { contains: "original", regex: /CHANGED/i });
  await terminal.expectFile(resolve(workspace.homeDirectory, "note"));
  await workspace.remove();
  await assert.rejects(terminal.text(), NoSessionError);
  assert.deepEqual([readFileSync("notes.txt", "utf8"), existsSync(workspace.workDirectory)], ["original", false]);
});

test("vitest -u writes the snapshots of an isolated test", () => {
  mkdirSync("tests");
  writeFileSync("tests/greeting.txt", "hello");
  writeFileSync(
    "tests/a.test.js",
    `import { fixtures } from ${JSON.stringify(fileURLToPath(import.meta.resolve("brisk-tui-test/test")))};
    test.extend(fixtures)("greeting", async ({ tui }) => {
      await tui.isolate(["greeting.txt"]);
      const terminal = await tui.run("cat", ["greeting.txt"]);
      await terminal.waitExit();
      await terminal.expectSnapshot("greeting");
    });`,
  );
  const vitest = resolve(import.meta.dirname, "../node_modules/vitest/vitest.mjs");
  const runVitest = (...flags) => spawnSync(process.execPath, [vitest, "run", "--globals", ...flags], { encoding: "utf8" });
  assert.match(runVitest().stderr, /there is no snapshot/);
  assert.equal(runVitest("-u").status, 0);
  assert.match(readFileSync("__snapshots__/greeting.snap", "utf8"), /│hello /);
});

test("panes, lines and masks take patterns", async () => {
  const terminal = TuiTest.ephemeral(undefined, { profile: { selectedStyle: { foreground: "red" } } });
  await terminal.run("printf", ["+-Log---+\\n|a (1)- |\\n|\\033[31mb 22\\033[m   |\\n+-------+"]);
  await terminal.expectLines(["a (1)- ", /B \d+/i], { pane: /^log/i });
  assert.equal(await terminal.text({ pane: 0, selected: true }), "b 22");
  const masks = { maskPane: 0, maskRegion: { x: 0, y: 0, w: 1, h: 1 } };
  assert.equal(await terminal.expectSnapshot("log", { update: true, styles: true, ...masks }), "written");
});

test("waitUntilPasses retries failures, but not misuse", async () => {
  let callCount = 0;
  await waitUntilPasses(() => ++callCount === 3);
  assert.equal(callCount, 3);
  await assert.rejects(
    waitUntilPasses(() => assert.fail("never"), { timeout: 20 }),
    /never/,
  );
  await assert.rejects(
    waitUntilPasses(() => TuiTest.ephemeral().text(), { timeout: Infinity }),
    NoSessionError,
  );
});
