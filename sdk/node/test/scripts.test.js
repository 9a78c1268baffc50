import "./setup.js";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { EventEmitter } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { createPtyCassetteRecorder, wrapBunTerminalOptions, wrapPtyLike } from "brisk-tui-test/pty-cassette";
import { ScriptBuilder } from "brisk-tui-test/script";

const runCli = (args, env) => spawnSync(process.env.TUI_TEST_BIN, args, { encoding: "utf8", env: { ...process.env, ...env } });
const terminal = { cols: 20, rows: 4 };

test("a TypeScript script is found and run, with its own handlers", () => {
  const scripts = join(import.meta.dirname, "scripts");
  assert.match(runCli(["test", scripts]).stdout, /^1 passed/m);
  const failed = runCli(["test", scripts], { EXPECTED_LINE_COUNT: "3" });
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /step 7 custom: Error: saw 2 lines\n.*greet\.ts:5/);
});

test("the builder gives plain steps", () => {
  const launch = { command: "true" };
  const built = new ScriptBuilder({ launch }).mark().resize(3, 4).snapshotViewAnsi({ saveAs: "v" }).waitForExit().build();
  const steps = [{ type: "mark" }, { type: "resize", cols: 3, rows: 4 }, { type: "snapshot", kind: "view_ansi", saveAs: "v" }];
  assert.deepEqual(built, { launch, steps: [...steps, { type: "waitForExit" }] });
});

test("a wrapped terminal leaves a cassette at its exit", () => {
  class Pty extends EventEmitter {
    #size = "";
    write = (data) => this.emit("data", data.toUpperCase());
    onData = (listener) => this.on("data", listener);
    onExit = (listener) => this.on("exit", listener);
    resize(cols, rows) {
      this.#size = `${cols}x${rows}`;
    }
    kill() {
      this.emit("data", this.#size);
      this.emit("exit", { exitCode: 3 });
    }
  }
  const pty = wrapPtyLike(new Pty(), { path: "deep/a.pty.json", terminal });
  pty.write("é ");
  pty.resize(30, 5);
  pty.kill();
  assert.equal(runCli(["pty", "replay", "deep/a.pty.json"]).stdout, "É 30x5");
  const { inputBytes, resizeCount, exitCount } = JSON.parse(runCli(["pty", "inspect", "deep/a.pty.json"]).stdout);
  assert.deepEqual([inputBytes, resizeCount, exitCount], [3, 1, 1]);
});

test("Bun's terminal options record, and still call their own hook", () => {
  const [recorder, seen] = [createPtyCassetteRecorder({ terminal }), []];
  const options = wrapBunTerminalOptions({ data: (_, data) => seen.push(...data) }, recorder);
  options.data(null, Uint8Array.of(0xc3));
  options.data(null, Uint8Array.of(0xa9));
  assert.deepEqual(seen, [0xc3, 0xa9]);
  assert.equal(runCli(["pty", "replay", recorder.writePath("b.pty.json")]).stdout, "é");
});
