// Loads a project's modules for tui-test, which sends one request to a line.
// It reads and writes without yielding, since handlers expect a context that does not.
import { readSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

process.stdout.write = process.stderr.write.bind(process.stderr);

function send(message) {
  const bytes = Buffer.from(`\0tui-test:${JSON.stringify(message)}\n`);
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += writeSync(1, bytes, sent);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function receive() {
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== 10) {
    const chunk = Buffer.alloc(1 << 16);
    const length = readSync(0, chunk);
    if (!length) process.exit();
    chunks.push(chunk.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(chunks));
}

let lastCallbackError;

function requestCallback(callback) {
  send({ callback });
  const { value, error, kind } = receive();
  lastCallbackError = error ? Object.assign(new Error(error), { kind }) : undefined;
  if (lastCallbackError) throw lastCallbackError;
  return value;
}

let tsx;

// TypeScript goes through the project's tsx if it has one, and otherwise to Node as it is.
async function load(path) {
  if (/\.[mc]?tsx?$|\.jsx$/.test(path) && !tsx) {
    const require = createRequire(path);
    try {
      tsx = require.resolve("tsx");
    } catch {
      // The project has no tsx, so Node strips the types itself.
    }
    if (tsx) await import(pathToFileURL(tsx));
  }
  const module = await import(pathToFileURL(path)).catch((error) => {
    const isLoadError = error instanceof SyntaxError || /^ERR_(MODULE_NOT_FOUND|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_)/.test(error?.code);
    if (tsx || !isLoadError || !/\.[mc]?tsx?$|\.jsx$/.test(path)) throw error;
    throw `${error.stack}\nWithout tsx, Node loads only erasable TypeScript whose imports have their extensions; run npm install --save-dev tsx`;
  });
  return module.default?.__esModule ? module.default : module; // as tsx gives one outside "type": "module"
}

async function script(path) {
  const module = await load(path);
  const script = module.default ?? module.script;
  if (!script) throw "the module exports no script; export one as the default, or as script";
  return script.build?.() ?? script;
}

async function frames(path, backend) {
  const module = await load(path);
  const others = { ink: ["lastFrame", "frame", "snapshot"], ratatui: ["snapshot", "frame"], frames: ["frame", "snapshot"] }[backend];
  const found = ["frames", "default", ...others].map((name) => module[name]).find((value) => value != null);
  return [(await (typeof found === "function" ? found() : found)) ?? []].flat();
}

// A step's regex has no flags but those inside it.
function source(regex) {
  return regex instanceof RegExp ? `(?${regex.flags.replace(/[^ims]/g, "")}:${regex.source})` : regex;
}

function session() {
  const step = (type, fields) => requestCallback({ step: { ...fields, type } });
  const held = (type, fields) => {
    try {
      step(type, fields);
      return true;
    } catch (error) {
      if (error.kind !== "assertion") throw error;
      return false;
    }
  };
  return {
    sendText: (text, options) => void step("sendText", { text, ...options }),
    pressKey: (key) => void step("pressKey", { key }),
    sendMouse: (event) => void step("sendMouse", event),
    resize: (cols, rows) => void step("resize", { cols, rows }),
    mark: (label) => void step("mark", { label }),
    waitForText: async (fields) => ({ found: held("waitForText", { ...fields, regex: source(fields.regex) }) }),
    waitForStableScreen: async (fields) => ({ stable: held("waitForStableScreen", fields) }),
    snapshotText: async (fields) => step("snapshot", { ...fields, kind: "text" }),
  };
}

async function custom({ modules, step, last, snapshots, ...facts }) {
  const handlers = { __proto__: null };
  for (const path of modules) {
    const module = await load(path);
    Object.assign(handlers, module.steps ?? module.customSteps ?? module.stepHandlers);
  }
  if (!handlers[step.name]) throw `nothing handles "${step.name}"; export it in steps from ${modules.at(-1)}`;
  const context = {
    ...facts,
    last,
    session: session(),
    snapshots: new Map(Object.entries(snapshots)),
    resolveArtifactPath: (path) => resolve(facts.artifactsDir, path),
    resolveGoldenPath: (path) => resolve(path),
    writeArtifactText: (file, text) => void requestCallback({ file, text }),
    assertGoldenText: (golden, text) => void requestCallback({ golden, text }),
    getSnapshot(name = "last") {
      const snapshot = name === "last" ? context.last : context.snapshots.get(name);
      if (!snapshot) throw new Error(`no earlier step saved a snapshot as "${name}"`);
      return snapshot;
    },
    async captureSnapshot(fields) {
      context.last = requestCallback({ step: { ...fields, type: "snapshot" } });
      if (fields.saveAs) context.snapshots.set(fields.saveAs, context.last);
      return context.last;
    },
  };
  const result = await handlers[step.name](context, step);
  const taken = typeof result?.text === "string" ? result : context.last !== last ? context.last : null;
  return { last: taken, snapshots: Object.fromEntries(context.snapshots) };
}

for (;;) {
  const request = receive();
  try {
    send({ value: await (request.custom ? custom(request.custom) : request.load ? script(request.load) : frames(request.frames, request.backend)) });
  } catch (error) {
    const lines = String(error?.stack ?? error).split("\n");
    send({ isRethrown: error === lastCallbackError, error: lines.filter((line) => !/^\s+at .*(\[eval\d*\]|node:internal)/.test(line)).join("\n") });
  }
}
