// Records a terminal that this process owns, such as node-pty's or Bun's, as a .pty.json cassette.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

type Data = string | Uint8Array;

export interface Exit {
  exitCode: number;
  signal?: number | string | null;
}

export type PtyEvent =
  { type: "output" | "input"; dataBase64: string } | { type: "resize"; cols: number; rows: number } | ({ type: "exit" } & Exit);

export interface RecorderOptions {
  terminal: { cols: number; rows: number; term?: string };
  command?: { file: string; args?: string[]; cwd?: string; env?: Record<string, string> };
  metadata?: Record<string, string | number | boolean | null>;
}

export interface PtyCassette extends RecorderOptions {
  version: 1;
  createdAt: string;
  durationMs: number;
  events: ({ atMs: number } & PtyEvent)[];
}

export class PtyCassetteRecorder {
  readonly #start = performance.now();
  readonly #cassette: PtyCassette;
  #stopped = false;

  constructor({ terminal, command, metadata }: RecorderOptions) {
    this.#cassette = {
      version: 1,
      createdAt: new Date().toISOString(),
      durationMs: 0,
      terminal,
      command,
      metadata,
      events: [],
    };
  }

  #appendEvent(event: PtyEvent): void {
    if (!this.#stopped) {
      this.#cassette.durationMs = Math.round(performance.now() - this.#start);
      this.#cassette.events.push({ atMs: this.#cassette.durationMs, ...event });
    }
  }

  recordOutput(data: Data): void {
    this.#appendEvent({ type: "output", dataBase64: Buffer.from(data).toString("base64") });
  }

  recordInput(data: Data): void {
    this.#appendEvent({ type: "input", dataBase64: Buffer.from(data).toString("base64") });
  }

  recordResize(cols: number, rows: number): void {
    this.#appendEvent({ type: "resize", cols, rows });
  }

  recordExit({ exitCode, signal }: Exit): void {
    this.#appendEvent({ type: "exit", exitCode, signal });
  }

  /** The cassette so far. */
  snapshot(): PtyCassette {
    return structuredClone(this.#cassette);
  }

  stop(): PtyCassette {
    this.#stopped = true;
    return this.snapshot();
  }

  writePath(path: string): string {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(this.#cassette, null, 2) + "\n");
    return path;
  }
}

export function createPtyCassetteRecorder(options: RecorderOptions): PtyCassetteRecorder {
  return new PtyCassetteRecorder(options);
}

/** What node-pty and bun-pty have in common. */
export interface PtyLike {
  write(data: string): unknown;
  resize?(cols: number, rows: number): unknown;
  onData(listener: (data: Data) => void): unknown;
  onExit(listener: (exit: Exit) => void): unknown;
}

export interface Recorded {
  recorder: PtyCassetteRecorder;
  /** Ends the recording, and writes it if options.path is set. The child's exit does the same. */
  stopRecording(): PtyCassette;
}

/** Returns a proxy for pty that records its input and output. */
export function wrapPtyLike<Pty extends PtyLike>(pty: Pty, options: RecorderOptions & { path?: string }): Pty & Recorded {
  const recorder = new PtyCassetteRecorder(options);
  const overrides = {
    recorder,
    write(data: string) {
      recorder.recordInput(data);
      return pty.write(data);
    },
    resize(cols: number, rows: number) {
      recorder.recordResize(cols, rows);
      return pty.resize?.(cols, rows);
    },
    stopRecording() {
      if (options.path) {
        recorder.writePath(options.path);
      }
      return recorder.stop();
    },
  };
  pty.onData((data) => recorder.recordOutput(data));
  pty.onExit((exit) => {
    recorder.recordExit(exit);
    overrides.stopRecording();
  });
  return new Proxy(pty, {
    get(_, key): unknown {
      const value: unknown = Reflect.get(Object.hasOwn(overrides, key) ? overrides : pty, key);
      return typeof value === "function" ? value.bind(pty) : value;
    },
  }) as Pty & Recorded;
}

/**
 * Returns options for a Bun.Terminal that record its output. Input and the child's
 * status do not pass through them, so call recordInput and recordExit for those.
 */
export function wrapBunTerminalOptions<Options extends { data?(terminal: never, data: Uint8Array): void }>(
  options: Options,
  recorder: PtyCassetteRecorder,
): Options {
  return {
    ...options,
    data(terminal: never, data: Uint8Array) {
      recorder.recordOutput(data);
      options.data?.(terminal, data);
    },
  };
}
