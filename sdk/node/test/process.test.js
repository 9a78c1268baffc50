// The engine process's lifecycle, on Node and on Bun.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { InternalError, sessions, TuiTest } from "brisk-tui-test";
import "./setup.js";

const resolvePackagePath = (path) => join(import.meta.dirname, "..", path);
const runtimes = { node: process.execPath, bun: resolvePackagePath("node_modules/.bin/bun") };
const IMPORT = 'import { TuiTest } from "brisk-tui-test";\n';

/** Runs a program that imports the library by its name. */
function run(runtime, source, env) {
  const resolved = source.replace(/"(brisk-tui-test[^"]*)"/g, (_, name) => JSON.stringify(import.meta.resolve(name)));
  writeFileSync("program.mjs", resolved);
  return spawnSync(runtime, ["program.mjs"], { encoding: "utf8", timeout: 60_000, env: { ...process.env, ...env } });
}

for (const [name, runtime] of Object.entries(runtimes)) {
  test(`${name} stays for a wait, and exits though a session is open`, () => {
    const source = `const t = new TuiTest(); await t.run("sh", ["-c", "sleep 0.1; echo late; cat"]);
      await t.getByText("late").expect(); console.log(await t.text());`;
    const { status, stdout, stderr } = run(runtime, IMPORT + source);
    assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: "late\n", stderr: "" });
  });

  test(`sessions end with a killed ${name}`, async () => {
    execFileSync("mkfifo", [name]);
    const written = readFile(name, "utf8"); // EOF arrives when sleep has exited
    const source = `const t = new TuiTest(); await t.run("sh", ["-c", "exec 3>${name}; echo up; exec sleep 600"]);
      await t.getByText("up").wait(); process.kill(process.pid, "SIGKILL");`;
    assert.equal(run(runtime, IMPORT + source).signal, "SIGKILL");
    assert.equal(await written, "");
  });
}

test("an engine exit fails the wait, and the next call starts another", async () => {
  const terminal = new TuiTest();
  const { pid } = await terminal.run("cat");
  const wait = terminal.waitExit();
  process.kill(pid, "SIGKILL");
  await assert.rejects(wait, InternalError);
  assert.deepEqual(await sessions(), []);
});

test("a hung engine fails the call, and the next call starts another", async () => {
  const terminal = new TuiTest();
  process.kill((await terminal.run("cat")).pid, "SIGSTOP");
  await assert.rejects(terminal.waitExit(), /not responding/); // a quick call could be answered before the signal lands
  assert.deepEqual(await sessions(), []);
});

test("a wrong binary is named", () => {
  const source = IMPORT + "await new TuiTest().open();";
  assert.match(
    run(runtimes.node, source, { TUI_TEST_BIN: "/no/such/file" }).stderr,
    /InternalError: cannot start \/no\/such\/file/,
  );
  assert.match(run(runtimes.node, source, { TUI_TEST_BIN: "echo" }).stderr, /InternalError: echo serve ended/);
});

test("the command forwards one Ctrl+C, and other signals", async () => {
  const directory = `package/binaries/${process.platform}-${process.arch}`;
  const program = "trap 'echo interrupted' INT; trap 'exit 9' TERM; echo up; while :; do sleep 0.01; done";
  mkdirSync(directory, { recursive: true });
  writeFileSync(`${directory}/tui-test`, `#!/bin/sh\n${program}`, { mode: 0o755 });
  for (const name of ["lib", "package.json"]) {
    cpSync(resolvePackagePath(name), `package/${name}`, { recursive: true });
  }
  const terminal = TuiTest.ephemeral();
  await terminal.run(process.execPath, ["package/lib/cli.js"]);
  await terminal.getByText("up").expect();
  await terminal.press("Ctrl+C");
  await terminal.getByText("interrupted").expect();
  await terminal.signal("TERM");
  await terminal.expectExitCode(9);
  assert.equal(await terminal.getByText("interrupted").count(), 1);
});

test("the documentation's examples", () => {
  const examples = [...readFileSync(resolvePackagePath("../../docs/node.md"), "utf8").matchAll(/```js\n(.*?)```/gs)];
  assert.ok(examples.length > 0);
  for (const [, source] of examples) {
    const { status, stdout, stderr } = run(runtimes.node, source, { NODE_TEST_CONTEXT: undefined });
    assert.equal(status, 0, stdout + stderr);
  }
});

test("the child gets the current umask and exact bytes", { skip: process.platform !== "linux" }, () => {
  const script = 'echo $(umask) $(printf %s "$WORD" "${PWD##*/}" | od -An -tx1); cat';
  const source = `import { sessions, TuiTest } from ${JSON.stringify(import.meta.resolve("brisk-tui-test"))};
    await sessions(); process.umask(0o057);
    const t = new TuiTest(); await t.run("sh", ["-c", ${JSON.stringify(script)}]);
    await t.getByText("0057 63 61 66 e9 63 61 66 e9").expect();
    await t.run("echo", ["\\ud800"]).catch((error) => console.log(error.message));`;
  writeFileSync("bytes.mjs", source);
  const launcher = 'export WORD=$(printf "caf\\351"); mkdir $WORD && cd $WORD && exec "$0" "$1"';
  const output = execFileSync("sh", ["-c", launcher, process.execPath, join(process.cwd(), "bytes.mjs")], { encoding: "utf8" });
  assert.match(output, /args has an unpaired surrogate/);
});
