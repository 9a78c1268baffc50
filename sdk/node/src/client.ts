import { performance } from "node:perf_hooks";
import { types } from "node:util";
import * as args from "./arguments.js";
import { Keyboard, Mouse } from "./devices.js";
import { call, type Args, type Operation, type Result } from "./engine.js";
import { ExpectationError, InternalError, NoSessionError } from "./errors.js";
import { Locator } from "./locator.js";
import type * as t from "./types.js";
import { TIMEOUT_CLASS, type Colors as TerminalColors, type RunArgs, type OpenArgs } from "./wire.js";

/** A named terminal. Clients with the same session name in one process share it. Times are in milliseconds. */
export class TuiTest implements AsyncDisposable {
  readonly session: string;
  readonly keyboard = new Keyboard(this);
  readonly mouse = new Mouse(this);
  readonly #timeouts: t.Timeouts;
  readonly #options: args.NormalizedOptions;

  constructor(session?: string, clientOptions: t.ClientOptions = {}) {
    const { timeouts = {}, ...options } = args.normalizeOptions(clientOptions);
    this.session = args.resolveSessionName(session);
    this.#timeouts = timeouts;
    this.#options = options;
  }

  /** Returns a client with a unique session name. */
  static ephemeral(prefix?: string, options?: t.ClientOptions): TuiTest {
    return new TuiTest(args.uniqueSession(prefix), options);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  /** Calls any operation by its JSON-RPC name. label prefixes the messages of its errors. */
  call<Name extends Operation>(name: Name, params: Args<Name>, label?: string): Promise<Result<Name>> {
    const kind = TIMEOUT_CLASS[name];
    const timeout = kind && (args.omitUndefined(params as t.WaitOptions).timeout ?? this.#timeouts[kind]);
    const timedParams = timeout == null ? params : { ...params, timeout: Math.ceil(timeout) };
    return call(this.session, name, timedParams, label, this.#options.operationName ?? label);
  }

  // Sessions

  /** Starts a shell and waits for its prompt, or reuses the live session. */
  async open(options: t.OpenOptions = {}): Promise<t.OpenResult> {
    return await this.#spawn("open", {}, options);
  }

  /** Starts a program, or reuses the live session. */
  async run(program: string, programArgs: string[] = [], options: t.SpawnOptions = {}): Promise<t.OpenResult> {
    return await this.#spawn("run", { program, args: programArgs }, options);
  }

  async #spawn(name: "open" | "run", child: OpenArgs & RunArgs, spawnOptions: t.SpawnOptions): Promise<t.OpenResult> {
    const { retries = 0, operationName, ...options } = { ...this.#options, ...args.normalizeOptions(spawnOptions) };
    const params = { ...args.encodeSpawnOptions(options), ...child };
    for (let attempt = 0; ; attempt++) {
      try {
        return await call(this.session, name, params, undefined, operationName);
      } catch (error) {
        // Any other expectation error is an interrupt, or the replaced program's failure.
        const timedOut = error instanceof ExpectationError && error.details?.reason === "timed_out";
        if (!(attempt < retries && (timedOut || error instanceof InternalError))) {
          throw error;
        }
        await this.closeQuiet();
      }
    }
  }

  /** Sends Ctrl+C, kills the child after gracefulTimeout, and starts it again with the same options. */
  async restart(options: t.RestartOptions = {}): Promise<t.OpenResult> {
    return await this.call("restart", args.toSnakeCase(options));
  }

  /** Ends the session and all its processes. An on-failure trace is kept if the test failed. */
  async close(options: { failed?: boolean } = {}): Promise<void> {
    args.checkKeys(options, ["failed"]);
    await this.call("close", options);
  }

  /** Makes the checks that closing a strict session makes, and keeps the session open. */
  async verify(): Promise<void> {
    await this.call("verify", {});
  }

  /** Kills the child and fails the session's pending waits. The screen stays readable. */
  async interrupt(): Promise<void> {
    await this.call("interrupt", {});
  }

  async closeQuiet(): Promise<void> {
    await this.close().catch(() => {});
  }

  // Input

  /** Types text key by key. */
  async type(text: string, options: t.TypeOptions = {}): Promise<void> {
    await this.call("type", { ...args.omitUndefined(options), text: args.requireText(text) });
  }

  /** Types text, then presses Enter. */
  async submit(text?: string | null, options: t.TypeOptions = {}): Promise<void> {
    await this.call("submit", { ...args.omitUndefined(options), text });
  }

  /** Pastes text, bracketed if the program asked for that. */
  async paste(text: string, options: t.SecretOptions = {}): Promise<void> {
    await this.call("paste", { ...args.omitUndefined(options), text: args.requireText(text) });
  }

  /** Writes to the terminal at once, with no pacing. */
  async write(data: string | Uint8Array, options: t.SecretOptions = {}): Promise<void> {
    await this.call("write", {
      ...args.omitUndefined(options),
      ...(typeof data === "string" ? { data } : { bytes: Buffer.from(data).toString("base64") }),
    });
  }

  /** Runs a command at the prompt and waits for it. With check, a code other than 0 is a failure. */
  async exec(command: string, options: t.FilterOptions & t.WaitOptions & { check?: boolean } = {}): Promise<t.ExecResult> {
    return await this.call("exec", { ...args.encodeFilter(options), command: args.requireText(command) }, "exec");
  }

  /** Presses keys such as "Enter", "Ctrl+C" or "F5". */
  async press(...keys: string[]): Promise<void> {
    await this.keyboard.press(...keys);
  }

  async focus(direction: "in" | "out" = "in"): Promise<void> {
    await this.call("focus", { direction });
  }

  async setColorScheme(scheme: "light" | "dark"): Promise<void> {
    await this.call("color-scheme", { scheme });
  }

  async resize(cols: number, rows: number): Promise<void> {
    await this.call("resize", { cols, rows });
  }

  /** Sends INT to the foreground job, or any other signal to the child. */
  async signal(name: string): Promise<void> {
    await this.call("signal", { name });
  }

  /** Kills the child. Its screen stays readable. */
  async kill(): Promise<void> {
    await this.call("kill", {});
  }

  // Locators

  getByText(text: t.TextPattern, options: t.TextOptions = {}): Locator {
    return new Locator(this, args.encodeTextStage(text, options));
  }

  /** Matches the content of a pane, or one line of it, for further searches within it. With focused, pane may be null. */
  getByPane(pane: t.PaneSelector | null, options: Omit<t.ScopeOptions, "pane"> = {}): Locator {
    return new Locator(this, args.encodeStageScope({ ...args.omitUndefined(options), pane: pane ?? undefined }));
  }

  /** Finds runs of cells in a style. */
  getByStyle(style: t.TextStyle, options: t.SelectorOptions & t.ScopeOptions = {}): Locator {
    return new Locator(this, args.encodeStyleStage(style, options));
  }

  /** Finds runs of cells that link to uri. */
  getByLink(uri: string, options: t.SelectorOptions = {}): Locator {
    return new Locator(this, args.encodeLinkStage(uri, options));
  }

  /** Finds nodes of the semantic tree by role, and by name or state. */
  getByRole(role: string, options: t.NodeOptions = {}): Locator {
    return new Locator(this, { node: { ...args.omitUndefined(options), role: args.requireText(role) } });
  }

  /** Finds the node with a ref returned by tree. */
  getByRef(ref: string): Locator {
    return new Locator(this, { node: { ref: args.requireText(ref) } });
  }

  /** Finds the nodes with this test id. */
  getByTestId(testId: string): Locator {
    return new Locator(this, { node: { test_id: args.requireText(testId) } });
  }

  // Inspection

  /** Waits for the semantic tree of a program with a Termwright probe, and lists it depth first. */
  async tree(options: t.WaitOptions = {}): Promise<t.TreeNode[]> {
    return (await this.call("tree", options)).nodes;
  }

  async state(): Promise<t.State> {
    return await this.call("state", {});
  }

  /** Returns the screen; with styles, with marks for colours and attributes. */
  async text(options: t.SearchOptions & t.ScopeOptions & { styles?: boolean } = {}): Promise<string> {
    return (await this.call("text", args.encodeScope(options))).text;
  }

  /** Returns every row with its padding, as UTF-8. */
  async packedScreen(options: t.SearchOptions = {}): Promise<t.PackedScreen> {
    const { text, cols, rows } = await this.call("packed-screen", args.omitUndefined(options));
    return { utf8: new TextEncoder().encode(text), cols, rows };
  }

  /** Returns the output since the last read. */
  async read(options: t.FilterOptions = {}): Promise<string> {
    return (await this.call("read", args.encodeFilter(options))).text;
  }

  /** Returns the cells of a rectangle, row by row. */
  async cells(x: number, y: number, w = 1, h = 1): Promise<t.Cell[]> {
    const { runs } = await this.call("cells.runs", { x, y, w, h });
    return runs.flatMap(({ first, chars }) => chars.map((char, i) => ({ ...(first as t.Cell), char, x: first.x + i })));
  }

  /** Returns the panes now on the screen. */
  async getPanes(): Promise<t.Pane[]> {
    return (await this.call("get.panes", {})).value;
  }

  async getCommand(): Promise<string | null> {
    return (await this.call("get.command", {})).value;
  }

  async getOutput(options: t.FilterOptions = {}): Promise<string | null> {
    return (await this.call("get.output", args.encodeFilter(options))).value;
  }

  async getExitCode(): Promise<number | null> {
    return (await this.call("get.exit-code", {})).value;
  }

  async getCwd(): Promise<string | null> {
    return (await this.call("get.cwd", {})).value;
  }

  async getTitle(): Promise<string | null> {
    return (await this.call("get.title", {})).value;
  }

  async getClipboard(): Promise<string> {
    return (await this.call("get.clipboard", {})).value;
  }

  async getCursor(): Promise<t.Cursor> {
    return (await this.call("get.cursor", {})).value;
  }

  async getModes(): Promise<Record<string, boolean>> {
    return (await this.call("get.modes", {})).modes;
  }

  /** Returns the default colours, and the palette slots that the program changed. */
  async getColors(): Promise<TerminalColors> {
    return (await this.call("get.colors", {})).colors;
  }

  async getSize(): Promise<t.Size> {
    return (await this.call("get.size", {})).value;
  }

  async getViewport(): Promise<t.Viewport> {
    return (await this.call("get.viewport", {})).value;
  }

  async getBellCount(): Promise<number> {
    return (await this.call("get.bells", {})).value;
  }

  async getBellEvents(): Promise<t.BellEvent[]> {
    return (await this.call("get.bell-events", {})).value;
  }

  /** Moves the view towards older rows, or if negative towards newer ones. */
  async scroll(lines: number): Promise<void> {
    await this.call("scroll", { direction: lines > 0 ? "up" : "down", lines: Math.abs(lines) });
  }

  async scrollToTop(): Promise<void> {
    await this.call("scroll", { direction: "top" });
  }

  async scrollToBottom(): Promise<void> {
    await this.call("scroll", { direction: "bottom" });
  }

  // Waiting

  /** Waits until the submitted command has finished. */
  async waitCommand(options: t.WaitOptions = {}): Promise<void> {
    await this.call("wait.command", options, "waitCommand");
  }

  /** Waits until the program has reacted to the last input, and returns the evidence for that. */
  async waitInput(options: t.WaitOptions = {}): Promise<t.Evidence> {
    return (await this.call("wait.input", options, "waitInput")).evidence;
  }

  /** Waits until the screen stops changing, except for text that matches a mask. */
  async waitIdle(options: t.MaskOptions = {}): Promise<void> {
    await this.call("wait.idle", args.encodeMaskOptions(options), "waitIdle");
  }

  async waitExit(options: t.WaitOptions = {}): Promise<void> {
    await this.call("wait.exit", options, "waitExit");
  }

  /** Waits until the shell shows a prompt. */
  async waitReady(options: t.WaitOptions = {}): Promise<void> {
    await this.call("wait.ready", options, "waitReady");
  }

  async waitBell(options: t.WaitOptions = {}): Promise<void> {
    await this.call("wait.bell", options, "waitBell");
  }

  async waitTitle(text: t.TextPattern, options: t.TitleOptions = {}): Promise<void> {
    await this.call("wait.title", args.encodePattern(text, options), "waitTitle");
  }

  /** Waits until the clipboard holds some text or, with no text, has changed. JavaScript matches a RegExp. */
  waitClipboard(options?: t.WaitOptions): Promise<void>;
  waitClipboard(text?: t.TextPattern | null, options?: t.WaitOptions): Promise<void>;
  async waitClipboard(target?: t.TextPattern | t.WaitOptions | null, options: t.WaitOptions = {}): Promise<void> {
    if (types.isRegExp(target)) {
      await this.#waitForClipboardPattern(target, options);
    } else {
      const params = typeof target === "string" ? args.encodePattern(target, options) : args.omitUndefined(target ?? options);
      await this.call("wait.clipboard", params, "waitClipboard");
    }
  }

  async #waitForClipboardPattern(pattern: RegExp, options: t.WaitOptions): Promise<void> {
    args.checkKeys(options, ["timeout"]);
    const timeout = options.timeout ?? this.#timeouts.text ?? (await this.state()).timeouts.text ?? 0;
    const deadline = performance.now() + timeout;
    // Unlike test, search ignores lastIndex.
    while ((await this.getClipboard()).search(pattern) < 0) {
      await this.call("wait.clipboard", { timeout: Math.max(deadline - performance.now(), 0) }, "waitClipboard").catch(
        (error: Error) => {
          error.message += `\n${pattern} does not match the clipboard`;
          throw error;
        },
      );
    }
  }

  // Assertions. Each retries until its timeout.

  async expectTitle(text: t.TextPattern, options: t.TitleOptions = {}): Promise<void> {
    await this.call("expect.title", args.encodePattern(text, options), "expectTitle");
  }

  /** Expects the last command, or the child, to end with this exit code. */
  async expectExitCode(code: number, options: t.HoldOptions = {}): Promise<void> {
    if (!Number.isInteger(code)) {
      throw new TypeError("expectExitCode requires an integer"); // or the engine would expect 0
    }
    await this.call("expect.exit-code", { ...args.omitUndefined(options), code }, "expectExitCode");
  }

  /** Expects the last command's output to contain text, or with not to lack it. */
  async expectOutput(text: t.TextPattern, options: t.TitleOptions = {}): Promise<void> {
    await this.call("expect.output", args.encodePattern(text, options), "expectOutput");
  }

  /** Expects a pane to exist, or to have the focus. */
  async expectPane(pane: t.PaneSelector, options: t.HoldOptions & { focused?: boolean; not?: boolean } = {}): Promise<void> {
    await this.call("expect.pane", { ...args.omitUndefined(options), title: args.encodePane(pane) }, "expectPane");
  }

  /** Expects each non-blank line to contain its pattern, in order. */
  async expectLines(
    patterns: t.TextPattern[],
    options: t.PatternOptions & t.HoldOptions & t.ScopeOptions & { word?: boolean } = {},
  ): Promise<void> {
    await this.call(
      "expect.lines",
      { ...args.encodeScope(options), ...args.encodeLinePatterns(patterns, options.regex) },
      "expectLines",
    );
  }

  /** Expects a file to exist with some content, to equal a snapshot, or to be absent. */
  async expectFile(path: string, options: t.FileOptions = {}): Promise<void> {
    const { contains = [], regex, mask, update, ...rest } = args.omitUndefined(options);
    const content = {
      contains: [contains].flat().map(args.requireText),
      regex: args.encodePatterns(regex),
      mask: args.encodePatterns(mask),
    };
    await this.call("expect.file", { ...rest, ...content, ...args.encodeUpdate(update), path }, "expectFile");
  }

  /** Expects text in the output since the last such match, even if it has left the screen. */
  async expectStream(text: t.TextPattern, options: t.TitleOptions = {}): Promise<void> {
    await this.call("expect.text", { ...args.encodePattern(text, options), stream: true }, "expectStream");
  }

  /** Expects at least count bells. */
  async expectBellCount(count: number, options: t.HoldOptions = {}): Promise<void> {
    await this.call("expect.bell", { ...args.omitUndefined(options), count }, "expectBellCount");
  }

  /** Expects one of the state's modes to be on, or off. */
  async expectMode(mode: string, enabled = true, options: t.HoldOptions = {}): Promise<void> {
    if (typeof enabled !== "boolean") {
      throw new TypeError("expectMode takes true or false after the mode, and then its options");
    }
    await this.call("expect.mode", { off: !enabled, ...args.omitUndefined(options), name: mode }, "expectMode");
  }

  /** Expects the progress that the program reports with OSC 9;4. */
  async expectProgress(options: t.ProgressOptions): Promise<void> {
    await this.call("expect.progress", args.omitUndefined(options), "expectProgress");
  }

  async expectCursor(options: t.CursorOptions): Promise<void> {
    await this.call("expect.cursor", { hidden: options.visible === false, ...args.omitUndefined(options) }, "expectCursor");
  }

  async expectColors(options: t.ColorsOptions): Promise<void> {
    if (!Array.isArray(options.palette ?? [])) {
      throw new TypeError("palette is an array of [index, colour] pairs");
    }
    const palette = options.palette?.map((entry) => entry.join("="));
    await this.call("expect.colors", { ...args.omitUndefined(options), palette }, "expectColors");
  }

  /** Expects the program to end, and to leave the terminal as it found it. */
  async expectClean(options: t.HoldOptions = {}): Promise<void> {
    await this.call("expect.clean", options, "expectClean");
  }

  /** Expects the screen to equal __snapshots__/NAME.snap. Returns "passed", "written" or "updated". */
  async expectSnapshot(name: string, options: t.SnapshotOptions = {}): Promise<string> {
    const params = { ...args.encodeMaskOptions(options), ...args.encodeUpdate(options.update), name };
    return (await this.call("expect.snapshot", params, "expectSnapshot")).status;
  }

  // Screenshots, recordings and traces

  /** Saves the screen as PNG or SVG and returns the path, or with no path returns its text. */
  async screenshot(path?: string | null, options: t.ScreenshotOptions = {}): Promise<string> {
    if (!path && (options.zoom || options.background || options.transparent)) {
      throw new TypeError("screenshot customization requires a path");
    }
    const screenshot = await this.call("screenshot", { ...args.omitUndefined(options), path });
    return screenshot.path ?? screenshot.text ?? "";
  }

  async startRecording(path: string, options: t.RecordingOptions = {}): Promise<void> {
    await this.call("record.start", { ...args.toSnakeCase(options), path });
  }

  /** Leaves what follows out of the video. The terminal keeps running. */
  async pauseRecording(): Promise<void> {
    await this.call("record.pause", {});
  }

  /** Continues a paused video from the current screen. */
  async resumeRecording(): Promise<void> {
    await this.call("record.resume", {});
  }

  /** Writes the video, and returns its path. */
  async stopRecording(): Promise<string> {
    return (await this.call("record.stop", {})).path ?? "";
  }

  /** Adds a marker named label to the trace and the recording. */
  async mark(label: string): Promise<void> {
    await this.call("mark", { label });
  }

  /** Writes or discards the trace, by its mode and this result. The session stays open. */
  async finishTrace(failed = false): Promise<void> {
    try {
      await this.call("trace.finish", { failed });
    } catch (error) {
      if (!(error instanceof NoSessionError)) {
        throw error;
      }
    }
  }

  /** Writes the session so far as one file or, with no path, as a directory with reports. */
  async saveTrace(path?: string | null, options: { failed?: boolean } = {}): Promise<t.SavedTrace> {
    return await this.call("trace.save", { ...args.omitUndefined(options), path });
  }
}

/** Returns the names of this process's open sessions, in order. */
export async function sessions(): Promise<string[]> {
  return (await call("default", "sessions", {})).sessions;
}

/** Closes every session of this process, which ends their waits. */
export async function closeAll(): Promise<void> {
  await call("default", "close", { all: true });
}

/** Returns a session's asciicast recording, even after it has closed. */
export async function getRecording(session?: string): Promise<string> {
  return (await call(args.resolveSessionName(session), "recording.read", {})).text;
}
