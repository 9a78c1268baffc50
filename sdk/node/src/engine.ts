// The process's one `tui-test serve --stdio` child. It closes every session at EOF
// on its stdin, which the kernel delivers however this process exits.
import { spawn, type ChildProcessByStdio } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { clearInterval, setInterval } from "node:timers"; // a test's fake timers replace the global ones
import { findBundledBinary } from "./binary.js";
import { convertError, UsageError } from "./errors.js";
import { findUserLocation } from "./location.js";
import { checkWellFormed, encodeDirectory, encodeEnvironment, getUmask } from "./process-state.js";
import { ReplyParser, type Reply } from "./replies.js";
import { shareAcrossThreads } from "./threads.js";
import { MAX_MESSAGE, SPAWNING, type Caller, type Operations } from "./wire.js";

export type Operation = keyof Operations;
export type Args<Name extends Operation> = Operations[Name]["args"];
export type Result<Name extends Operation> = Operations[Name]["result"];

// While a call is pending, the engine is pinged. After this many consecutive unanswered pings it is killed as hung.
const PING_INTERVAL_MS = 1000;
const MAX_UNANSWERED_PINGS = 5;

/** JSON encodes NaN and Infinity as null, which would mean the default. */
function replaceNonFiniteNumber(key: string, value: unknown): unknown {
  if (Number.isNaN(value)) {
    throw new UsageError(`${key} is not a number`);
  }
  return typeof value === "number" ? Math.min(value, Number.MAX_SAFE_INTEGER) : value;
}

/** An upper bound on the bytes of a request outside its params. */
const MAX_ENVELOPE_BYTES = 256;

function encodeParams(params: object): string {
  const encoded = JSON.stringify(params, replaceNonFiniteNumber);
  if (Buffer.byteLength(encoded) > MAX_MESSAGE - MAX_ENVELOPE_BYTES) {
    throw new UsageError(`a call may carry at most ${MAX_MESSAGE >> 20} MiB; send the text in parts`);
  }
  return encoded;
}

class Engine {
  ended = false;
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #pendingCalls = new Map<number, (reply: Reply) => void>();
  /** While a call waits, this alone keeps the process alive. */
  readonly #watchdog = setInterval(() => this.#checkLiveness(), PING_INTERVAL_MS).unref();
  readonly #parser = new ReplyParser();
  #unansweredPingCount = 0;
  #lastId = 0;

  constructor() {
    const binary = process.env.TUI_TEST_BIN || (findBundledBinary() ?? "tui-test");
    // A separate process group keeps Ctrl+C from killing it before it has cleaned up.
    const child = spawn(binary, ["serve", "--stdio"], {
      stdio: ["pipe", "pipe", "inherit"],
      detached: true,
      windowsHide: true,
    });
    this.#child = child;
    child.on("error", (error) =>
      this.#failPendingCalls(`cannot start ${binary}: ${error.message}; set TUI_TEST_BIN to a working tui-test`),
    );
    child.on("close", (code, signal) =>
      this.#failPendingCalls(`${binary} serve ended with status ${signal ?? code}, and its sessions with it`),
    );
    child.stdin.on("error", () => {}); // the "close" event follows, with the exit status
    child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    for (const handle of [child, child.stdin, child.stdout] as { unref?(): void }[]) {
      handle.unref?.(); // Bun's pipes lack it, and need none
    }
  }

  send(method: string, encodedParams: string): Promise<Reply> {
    const id = ++this.#lastId;
    this.#child.stdin.write(`{"jsonrpc":"2.0","id":${id},"method":${JSON.stringify(method)},"params":${encodedParams}}\n`);
    this.#watchdog.ref();
    return new Promise((resolve) => this.#pendingCalls.set(id, resolve));
  }

  #checkLiveness(): void {
    if (this.#pendingCalls.size === 0) {
      return;
    }
    if (this.#unansweredPingCount++ < MAX_UNANSWERED_PINGS) {
      this.#child.stdin.write('{"jsonrpc":"2.0","id":0,"method":"ping"}\n');
    } else {
      this.#child.kill("SIGKILL");
      this.#failPendingCalls("the tui-test process was not responding, so it was killed with its sessions");
    }
  }

  #receive(chunk: Buffer): void {
    this.#unansweredPingCount = 0;
    try {
      for (const reply of this.#parser.feed(chunk)) {
        this.#pendingCalls.get(reply.id)?.(reply);
        this.#pendingCalls.delete(reply.id);
      }
    } catch {
      this.#child.kill(); // not JSON: the binary is not tui-test
      return;
    }
    if (this.#pendingCalls.size === 0) {
      this.#watchdog.unref();
    }
  }

  #failPendingCalls(message: string): void {
    this.ended = true;
    clearInterval(this.#watchdog);
    this.#pendingCalls.forEach((resolve, id) => resolve({ id, error: { message } }));
    this.#pendingCalls.clear();
  }
}

let engine: Engine | undefined;
let closeCount = 0;

const send = shareAcrossThreads((method, encodedParams) => {
  if (!engine || engine.ended) {
    engine = new Engine();
  }
  return engine.send(method, encodedParams);
});

/** The sessions of running tests. Their calls carry a location, which costs a stack trace. */
export const reportedSessions = new Set<string>();

/** The calls in progress on those sessions. Each promise gives the call's error, or undefined if it succeeds. */
export const pendingCalls = new Map<Promise<Error | undefined>, string>();

function describeCaller(name: Operation, session: string, operationName?: string): Caller {
  const caller: Caller = { library: true, attachments: true, operation_name: operationName, ...encodeDirectory() };
  if (reportedSessions.has(session) || SPAWNING.includes(name)) {
    caller.location = findUserLocation(new Error().stack);
  }
  return SPAWNING.includes(name) ? { ...caller, ...encodeEnvironment(), umask: getUmask() } : caller;
}

/** Calls an operation, starting the engine if necessary. label is the method name that prefixes its errors. */
export async function call<Name extends Operation>(
  session: string,
  name: Name,
  args: Args<Name>,
  label?: string,
  operationName?: string,
): Promise<Result<Name>> {
  if (SPAWNING.includes(name)) {
    checkWellFormed(args as Record<string, unknown>);
  }
  const closeCountAtStart = name === "close" ? ++closeCount : closeCount;
  const params = encodeParams({ ...args, session, caller: describeCaller(name, session, operationName) });
  const { promise: outcome, resolve: setFailure } = Promise.withResolvers<Error | undefined>();
  if (reportedSessions.has(session)) {
    pendingCalls.set(outcome, session);
  }
  const { result, error } = await send(name, params).finally(() => pendingCalls.delete(outcome));
  if (
    error?.data &&
    (error.data.kind === "no_session" || error.data.details?.reason === "cancelled") &&
    closeCount > closeCountAtStart
  ) {
    error.data.message += "\nThe terminal was closed before this call had ended. Is an `await` missing?";
  }
  if (error) {
    const failure = convertError(error.data ?? { kind: "internal", message: error.message }, label);
    setFailure(failure);
    throw failure;
  }
  setFailure(undefined);
  if (result?.warning) {
    process.emitWarning(result.warning, "TuiTestWarning");
  }
  return result as Result<Name>;
}
