// Adds Vitest's results to the run's report, which the engine builds.
import { randomUUID } from "node:crypto";
import { performance } from "node:perf_hooks"; // a test's fake timers replace the global one
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { isMainThread } from "node:worker_threads";
import { call, pendingCalls, reportedSessions } from "./engine.js";
import { findUserLocation } from "./location.js";

const SESSION = "default"; // these operations use none
/** The default timeout of an assertion equals Vitest's for a whole test, so such a call ends within this time. */
const PENDING_CALL_TIMEOUT_MS = 5000;

/** What the fixture reads of a Vitest test. */
export interface Task {
  name: string;
  fullName?: string;
  fails?: boolean;
  file?: { filepath: string; name?: string };
  result?: { errors?: readonly unknown[]; retryCount?: number; state?: string; pending?: boolean };
}

interface TestError {
  name?: string;
  message?: string;
  stack?: string;
  diff?: string;
}

export class TestReport {
  readonly #task: Task;
  readonly #reference = { test_id: randomUUID() };
  readonly #sessions: string[] = [];
  readonly #rootDirectory = process.cwd();
  readonly #startTime = performance.now();
  /** Vitest keeps the errors of earlier attempts. */
  readonly #earlierErrorCount: number;

  constructor(task: Task) {
    this.#task = task;
    this.#earlierErrorCount = task.result?.retryCount ? (task.result.errors?.length ?? 0) : 0;
  }

  async addSession(session: string): Promise<void> {
    this.#sessions.push(session);
    reportedSessions.add(session);
    await call(session, "report.add-session", this.#reference);
  }

  /** Calls closeTerminals with the test's errors, then reports the test. An error in closing fails it too. */
  async finish(closeTerminals: (errors: readonly unknown[]) => Promise<void>): Promise<void> {
    const errors = this.#task.result?.errors?.slice(this.#earlierErrorCount) ?? [];
    const isTimeout = errors.some((error) => (error as TestError | undefined)?.name === "TestTimeoutError");
    const pendingFailure = isTimeout ? await this.#waitForPendingFailure() : undefined;
    if (pendingFailure) {
      errors.unshift(pendingFailure);
    }
    this.#sessions.forEach((session) => reportedSessions.delete(session));
    try {
      if (errors.length > 0 && !this.#task.fails) {
        await this.#hold();
      }
      await closeTerminals(errors);
    } catch (error) {
      errors.push(error);
      throw error;
    } finally {
      await this.#addTest(errors[0] as TestError | undefined);
    }
    if (pendingFailure) {
      throw pendingFailure;
    }
  }

  /** Returns the error of the call that was in progress when Vitest timed the test out, as that error names the cause. */
  async #waitForPendingFailure(): Promise<Error | undefined> {
    const outcomes = [...pendingCalls].filter(([, session]) => this.#sessions.includes(session)).map(([outcome]) => outcome);
    if (outcomes.length === 0) {
      return undefined;
    }
    return await Promise.race([...outcomes, setTimeout(PENDING_CALL_TIMEOUT_MS, undefined, { ref: false })]);
  }

  /** Waits, if TUI_TEST_HOLD is set, until the user closes one of the test's sessions. */
  async #hold(): Promise<void> {
    const { text } = await call(SESSION, "hold.start", this.#reference);
    if (text) {
      console.error(`${this.#task.name}: ${text}`);
      await call(SESSION, "hold.wait", this.#reference);
    }
  }

  async #addTest(error: TestError | undefined): Promise<void> {
    const { name, fullName, file, fails = false, result } = this.#task;
    const isSkipped = result?.state === "skip" || result?.pending;
    const message = error && [[error.name, error.message].filter(Boolean).join(": "), error.diff].filter(Boolean).join("\n");
    const status = isSkipped ? "skipped" : Boolean(error) === fails ? "passed" : "failed";
    const { text, annotations } = await call(SESSION, "report.add-test", {
      ...this.#reference,
      runner: "Vitest",
      // Workers are the children or the threads of one process.
      run_id: String(isMainThread ? process.ppid : process.pid),
      root: this.#rootDirectory,
      directory: "test-results/tui-test",
      name: fullName ?? name,
      file: file?.filepath,
      status,
      message: status === "failed" ? stripVTControlCharacters(message ?? "the test was expected to fail") : undefined,
      location: findUserLocation(error?.stack),
      duration_ms: Math.round(performance.now() - this.#startTime),
      rerun: ["npx", "vitest", "run", file?.name ?? ".", "-t", name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")],
      retry: Boolean(result?.retryCount),
    });
    if (text) {
      console.log(annotations ? `\n${annotations}${text}` : text); // Vitest starts the first line with escape sequences
    }
  }
}
