// Terminals for tests: each has a unique session name, and is closed at the latest when the process ends.
// They are strict: undelivered input is an error, and so is closing one whose program has died unexpectedly.
import { dirname } from "node:path";
import { requireText, omitUndefined, uniqueSession } from "./arguments.js";
import { TuiTest } from "./client.js";
import { ExpectationError, UsageError } from "./errors.js";
import { TestReport, type Task } from "./report.js";
import type { OpenOptions, Shell, Workspace, WorkspaceOptions } from "./types.js";
import { createWorkspace } from "./workspace.js";

export interface TerminalOptions extends OpenOptions {
  /** A program and its arguments, to run in place of a shell. */
  program?: string[];
  session?: string;
  prefix?: string;
}

export type CreateTerminalOptions = TerminalOptions;
export type { Profile, Shell } from "./types.js";
export { TuiTest };

export const defaultShell: Shell = process.platform === "win32" ? "powershell" : process.platform === "darwin" ? "zsh" : "bash";

const tracked = new Set<TuiTest>();
let defaults: TerminalOptions = {};

/** Sets options for every terminal created from now on. */
export function setTerminalDefaults(options: TerminalOptions): void {
  defaults = omitUndefined({ ...defaults, ...options });
}

export function resetTerminalDefaults(): void {
  defaults = {};
}

export function trackTerminal(terminal: TuiTest): void {
  tracked.add(terminal);
}

export function untrackTerminal(terminal: TuiTest): void {
  tracked.delete(terminal);
}

export function trackedCount(): number {
  return tracked.size;
}

/** Closes every tracked terminal, then throws the first failed end-of-test check. */
export async function closeAllTracked(): Promise<void> {
  const terminals = [...tracked];
  tracked.clear();
  for (const result of await Promise.allSettled(terminals.map((terminal) => terminal.close()))) {
    if (result.status === "rejected" && result.reason instanceof ExpectationError) {
      throw result.reason;
    }
  }
}

/** Returns an open, tracked terminal. */
export async function createTerminal(options: TerminalOptions = {}): Promise<TuiTest> {
  const {
    program = [],
    session,
    prefix,
    shell,
    noRc,
    ...spawn
  } = { retries: 2, strict: true, ...defaults, ...omitUndefined(options) };
  if (!Array.isArray(program)) {
    throw new TypeError("program is an array of the program and its arguments");
  }
  const terminal = new TuiTest(session ?? uniqueSession(prefix), { timeouts: spawn.timeouts, context: spawn.context });
  try {
    const [name, ...args] = program;
    await (program.length === 0 ? terminal.open({ ...spawn, shell, noRc }) : terminal.run(requireText(name), args, spawn));
  } catch (error) {
    // After an invalid option nothing was started, and a live session of this name must stay open.
    if (!(error instanceof UsageError || error instanceof TypeError)) {
      await terminal.closeQuiet();
    }
    throw error;
  }
  trackTerminal(terminal);
  return terminal;
}

/** Creates a terminal for the duration of use, and returns its result. */
export async function withTerminal<T>(options: TerminalOptions, use: (terminal: TuiTest) => T | Promise<T>): Promise<T> {
  const terminal = await createTerminal(options);
  const errors: unknown[] = [];
  try {
    return await use(terminal);
  } catch (error) {
    errors.push(error);
    throw error;
  } finally {
    await closeTestTerminal(terminal, errors);
  }
}

/** Closes a test's terminal. After a failure it prints the screen, unless an error has it, and the trace's path. */
async function closeTestTerminal(terminal: TuiTest, errors: readonly unknown[]): Promise<void> {
  untrackTerminal(terminal);
  const failed = errors.length > 0;
  const lines: string[] = [];
  // By name, as Vitest passes copies of errors.
  if (failed && !errors.some((error) => (error as Error | undefined)?.name === ExpectationError.name)) {
    lines.push(await terminal.text().catch(String));
  }
  const closeResult = await terminal.call("close", { failed }).catch((error: unknown) => {
    if (!failed) {
      throw error;
    }
    lines.push(String(error)); // the test's own error takes priority
  });
  if (failed && closeResult?.trace) {
    lines.push(`Trace:  ${closeResult.trace}`, `Report: ${closeResult.report_html}`);
  }
  if (lines.length > 0) {
    console.error([`Terminal ${terminal.session}:`, ...lines].join("\n"));
  }
}

/** Starts terminals that close when the test ends. */
export interface Terminals {
  /** Gives the test's terminals private work and home directories, with copies of paths from beside the test. */
  isolate(paths?: string[], options?: WorkspaceOptions): Promise<Workspace>;
  open(options?: TerminalOptions): Promise<TuiTest>;
  run(program: string, args?: string[], options?: TerminalOptions): Promise<TuiTest>;
}

/** For Vitest's `test.extend`. Unlike withTerminal, it can also explain a test that the runner timed out. */
export const fixtures = {
  // Vitest reads this function's source, which must destructure the context.
  tui: async ({ task }: { task: Task }, use: (terminals: Terminals) => Promise<void>): Promise<void> => {
    const opened: TuiTest[] = [];
    const report = new TestReport(task);
    let workspace: Workspace | undefined;
    const isolate = async (paths?: string[], options?: WorkspaceOptions) => {
      if (workspace || opened.length > 0) {
        throw new Error("call isolate once, before the test's first terminal");
      }
      return (workspace = await createWorkspace(paths, { directory: task.file && dirname(task.file.filepath), ...options }));
    };
    const open = async (options?: TerminalOptions) => {
      const terminal = await createTerminal({ prefix: task.name, workspace, ...omitUndefined(options ?? {}) });
      opened.push(terminal);
      await report.addSession(terminal.session);
      return terminal;
    };
    await use({ isolate, open, run: (program, args = [], options) => open({ ...options, program: [program, ...args] }) });
    await report.finish(async (errors) => {
      const results = await Promise.allSettled(opened.map((terminal) => closeTestTerminal(terminal, errors)));
      await workspace?.remove();
      const rejection = results.find((result) => result.status === "rejected");
      if (rejection) {
        throw rejection.reason;
      }
    });
  },
};

/** Trims the end of each line, and the blank lines at the end. */
export function terminalSnapshot(text: string): string {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}
