import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import "./setup.js";

const packageDirectory = resolve(import.meta.dirname, "..");

test("a saved test passes until the program is broken", () => {
  mkdirSync("node_modules");
  symlinkSync(packageDirectory, "node_modules/brisk-tui-test");
  symlinkSync(`${packageDirectory}/node_modules/vitest`, "node_modules/vitest");
  mkdirSync("app");
  execFileSync("sh", [resolve(packageDirectory, "../../testprograms/todo/record.sh"), "todo.test.ts"], { cwd: "app" });
  assert.match(readFileSync("app/todo.test.ts", "utf8"), /term.getByText\("Enter an item", \{ pane: "Tasks" \}\).expect\(\)/);
  const runVitest = () => spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run"], { encoding: "utf8" });
  const { status, stderr } = runVitest();
  assert.equal(status, 0, stderr);

  writeFileSync("app/todo.sh", readFileSync("app/todo.sh", "utf8").replace('"$item"', "lost"));
  assert.match(runVitest().stderr, /todo.txt differs from its snapshot/);
});
