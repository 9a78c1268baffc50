// Builds the scripts that `tui-test test` runs. It only collects steps: the binary validates and executes them.
import type { Capture, CaptureResult } from "./wire.js";

export type { MaskRule } from "./wire.js";

type Frame = string | { text?: string; frame?: string; snapshot?: string; lastFrame?: string };

export interface Launch {
  backend?: "pty" | "frames" | "ratatui" | "ink";
  command?: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** The value of TERM. */
  name?: string;
  cols?: number;
  rows?: number;
  frames?: Frame[];
  frame?: string;
  framePath?: string;
  frameModule?: string;
  advanceOnInput?: boolean;
}

export interface ScriptOptions {
  name?: string;
  artifactsDir?: string;
  launch: Launch;
  trace?: {
    saveCast?: boolean;
    saveReport?: boolean;
    castPath?: string;
    reportPath?: string;
    reportScope?: "visible" | "buffer";
    reportMaxFrames?: number;
  };
}

export interface Script extends ScriptOptions {
  steps: Step[];
}

type TextQuery = ({ text: string; regex?: string } | { text?: string; regex: string }) & { scope?: "visible" | "buffer" };
type WaitFields = { timeoutMs?: number; intervalMs?: number };
type CaptureFields<Name extends string = string> = Omit<Capture, "kind"> & { saveAs?: Name; saveTo?: string };

/** The fields of each type of step. */
export interface Steps {
  sendText: { text: string; enter?: boolean };
  pressKey: { key: string };
  sendMouse: {
    action: "down" | "up" | "move" | "click" | "scroll_up" | "scroll_down";
    x: number;
    y: number;
    button?: "left" | "middle" | "right";
    shift?: boolean;
    alt?: boolean;
    ctrl?: boolean;
  };
  resize: { cols: number; rows: number };
  mark: { label?: string };
  sleep: { ms: number };
  waitForText: TextQuery & WaitFields;
  waitForStableScreen: WaitFields & { quietMs?: number };
  waitForExit: WaitFields & { exitCode?: number; signal?: number | string };
  assert: TextQuery & { description?: string };
  assertSemantic: { prompt: string; description?: string };
  expectMeta: { bufferType?: "normal" | "alternate"; cols?: number; rows?: number; cursor?: { x: number; y: number } };
  snapshot: CaptureFields & { kind: NonNullable<Capture["kind"]> };
  expect: { from?: string; equals?: string; contains?: string[]; notContains?: string[]; regex?: string };
  expectGolden: { path: string; from?: string };
  custom: { name: string; payload?: unknown };
}

export type Step = { [Type in keyof Steps]: { type: Type } & Steps[Type] }[keyof Steps];
export type Snapshot = Pick<CaptureResult, "kind" | "hash" | "text">;

/** The context that a custom step's handler receives. */
export interface StepContext {
  session: {
    sendText(text: string, options?: { enter?: boolean }): void;
    pressKey(key: string): void;
    sendMouse(event: Steps["sendMouse"]): void;
    resize(cols: number, rows: number): void;
    mark(label?: string): void;
    waitForText(fields: Omit<Steps["waitForText"], "regex"> & { regex?: string | RegExp }): Promise<{ found: boolean }>;
    waitForStableScreen(fields?: Steps["waitForStableScreen"]): Promise<{ stable: boolean }>;
    snapshotText(fields?: CaptureFields): Promise<Snapshot>;
  };
  stepIndex: number;
  last: Snapshot | null;
  snapshots: Map<string, Snapshot>;
  artifactsDir: string;
  updateGoldens: boolean;
  resolveArtifactPath(path: string): string;
  resolveGoldenPath(path: string): string;
  captureSnapshot(fields: Steps["snapshot"]): Promise<Snapshot>;
  getSnapshot(name?: string): Snapshot;
  writeArtifactText(path: string, text: string): void;
  assertGoldenText(path: string, text: string): void;
}

/** Throws to fail. A snapshot that it returns becomes the last. */
export type StepHandler<Payload = unknown> = (
  context: StepContext,
  step: { type: "custom"; name: string; payload: Payload },
) => Snapshot | void | Promise<Snapshot | void>;

/** Saved is the names that `from` may have so far. */
export class ScriptBuilder<Saved extends string = "last"> {
  readonly #script: Script;

  constructor(options: ScriptOptions) {
    this.#script = { ...options, steps: [] };
  }

  getName(): string | undefined {
    return this.#script.name;
  }

  getLaunch(): Launch {
    return this.#script.launch;
  }

  step(step: Step): this {
    this.#script.steps.push(step);
    return this;
  }

  use<Next>(compose: (builder: this) => Next): Next {
    return compose(this);
  }

  sendText(text: string, options: { enter?: boolean } = {}): this {
    return this.step({ type: "sendText", text, ...options });
  }

  pasteText(text: string, { bracketed = false } = {}): this {
    return this.sendText(bracketed ? `\x1b[200~${text}\x1b[201~` : text);
  }

  pressKey(key: string): this {
    return this.step({ type: "pressKey", key });
  }

  sendMouse(fields: Steps["sendMouse"]): this {
    return this.step({ type: "sendMouse", ...fields });
  }

  resize(cols: number, rows: number): this {
    return this.step({ type: "resize", cols, rows });
  }

  mark(label?: string): this {
    return this.step({ type: "mark", label });
  }

  sleep(ms: number): this {
    return this.step({ type: "sleep", ms });
  }

  custom(name: string, payload?: unknown): this {
    return this.step({ type: "custom", name, payload });
  }

  waitForText(fields: Steps["waitForText"]): this {
    return this.step({ type: "waitForText", ...fields });
  }

  waitForStableScreen(fields: Steps["waitForStableScreen"] = {}): this {
    return this.step({ type: "waitForStableScreen", ...fields });
  }

  waitForExit(fields: Steps["waitForExit"] = {}): this {
    return this.step({ type: "waitForExit", ...fields });
  }

  expectMeta(fields: Steps["expectMeta"]): this {
    return this.step({ type: "expectMeta", ...fields });
  }

  expect(fields: Steps["expect"] & { from?: Saved }): this {
    return this.step({ type: "expect", ...fields });
  }

  expectGolden(fields: Steps["expectGolden"] & { from?: Saved }): this {
    return this.step({ type: "expectGolden", ...fields });
  }

  snapshot<Name extends string = never>(fields: Steps["snapshot"] & CaptureFields<Name>): ScriptBuilder<Saved | Name> {
    return this.step({ type: "snapshot", ...fields });
  }

  snapshotText<Name extends string = never>(fields: CaptureFields<Name> = {}): ScriptBuilder<Saved | Name> {
    return this.snapshot<Name>({ ...fields, kind: "text" });
  }

  snapshotView<Name extends string = never>(fields: CaptureFields<Name> = {}): ScriptBuilder<Saved | Name> {
    return this.snapshot<Name>({ ...fields, kind: "view" });
  }

  snapshotAnsi<Name extends string = never>(fields: CaptureFields<Name> = {}): ScriptBuilder<Saved | Name> {
    return this.snapshot<Name>({ ...fields, kind: "ansi" });
  }

  snapshotViewAnsi<Name extends string = never>(fields: CaptureFields<Name> = {}): ScriptBuilder<Saved | Name> {
    return this.snapshot<Name>({ ...fields, kind: "view_ansi" });
  }

  snapshotGrid<Name extends string = never>(fields: Omit<CaptureFields<Name>, "mask"> = {}): ScriptBuilder<Saved | Name> {
    return this.snapshot<Name>({ ...fields, kind: "grid" });
  }

  /** The script as plain JSON. */
  build(): Script {
    return JSON.parse(JSON.stringify(this.#script)) as Script;
  }
}

export function defineScript(make: () => Script | { build(): Script }): Script {
  const script = make();
  return "build" in script ? script.build() : script;
}
