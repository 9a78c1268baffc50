import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import "./setup.js";

const vitest = resolve(import.meta.dirname, "../node_modules/vitest/vitest.mjs");
const header = `import { fixtures } from ${JSON.stringify(fileURLToPath(import.meta.resolve("brisk-tui-test/test")))};
const it = test.extend(fixtures);`;

test("a Vitest run has one report", () => {
  writeFileSync(
    "a.test.ts",
    `${header}
    interface RemovedByTheCompiler { line: 3 }
    describe("totals", () => it("adds", async ({ tui }) => {
      const app = await tui.run("sh", ["-c", "echo total 41; cat"]);
      await app.getByText("total").expect();
      expect(await app.text()).toBe("total 42");
    }));
    it("finds", async ({ tui }) => {
      await (await tui.run("cat")).getByText("absent").expect({ timeout: 0 });
    });`,
  );
  writeFileSync(
    "b.test.js",
    `${header}
    let attemptCount = 0;
    it("retries", { retry: 1 }, async ({ tui }) => { await tui.run("cat"); expect(++attemptCount).toBe(2); });
    it("skips", async ({ tui, skip }) => { await tui.run("cat"); skip(); });
    it("passes", async ({ tui }) => { await tui.run("cat"); });`,
  );
  const { stdout } = spawnSync(process.execPath, [vitest, "run", "--globals", "--testTimeout", "60000"], {
    encoding: "utf8",
    env: { ...process.env, GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: process.cwd(), GITHUB_STEP_SUMMARY: "job.md" },
  });
  const { tests } = JSON.parse(readFileSync("test-results/tui-test/summary.json", "utf8"));
  assert.deepEqual(
    tests.map(({ name, status, line }) => [name, status, line]),
    [
      ["a.test.ts > finds", "failed", 10],
      ["a.test.ts > totals > adds", "failed", 7],
      ["b.test.js > passes", "passed", undefined],
      ["b.test.js > retries", "flaky", 4],
      ["b.test.js > skips", "skipped", undefined],
    ],
  );
  const markdown = readFileSync("test-results/tui-test/report.md", "utf8");
  assert.match(markdown, /^AssertionError: expected 'total 41' to be 'total 42'/m);
  assert.match(markdown, /ok +expect text total {2}# a.test.ts:6$/m);
  assert.match(stdout, /^::error file=a.test.ts,line=7,title=a.test.ts > totals > adds::AssertionError.*%0A│ total 41$/m);
  assert.equal(readFileSync("job.md", "utf8").match(/^## tui-test: 2 failed, 1 flaky/gm).length, 1);
});

test("a test that Vitest times out shows the failure of its pending call", () => {
  writeFileSync(
    "timeout.test.js",
    `${header}
    let app;
    it.beforeEach(async ({ tui }) => { app = await tui.run("cat"); }, 60000);
    it("waits", { timeout: 50 }, async () => {
      await app.getByText("absent").expect({ timeout: 1000 });
    });`,
  );
  const { stderr } = spawnSync(process.execPath, [vitest, "run", "--globals", "--no-color", "timeout"], { encoding: "utf8" });
  assert.match(stderr, /Test timed out in 50ms/);
  assert.match(stderr, /ExpectationError: .*waiting for 'absent' to be visible[^]*timeout.test.js:6/);
});
