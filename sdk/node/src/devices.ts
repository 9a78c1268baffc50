import { encodeButtonOptions, omitUndefined, toSnakeCase } from "./arguments.js";
import type { TuiTest } from "./client.js";
import type * as t from "./types.js";

/** Sends keys such as "Enter", "Ctrl+C" or "F5". */
export class Keyboard {
  readonly #client: TuiTest;

  /** @internal */
  constructor(client: TuiTest) {
    this.#client = client;
  }

  async press(...keys: string[]): Promise<void> {
    await this.#client.call("key.press", { keys });
  }

  async down(...keys: string[]): Promise<void> {
    await this.#client.call("key.down", { keys });
  }

  async repeat(...keys: string[]): Promise<void> {
    await this.#client.call("key.repeat", { keys });
  }

  async up(...keys: string[]): Promise<void> {
    await this.#client.call("key.up", { keys });
  }
}

/** Sends the mouse reports that the program asked for. Cells count from 0. */
export class Mouse {
  readonly #client: TuiTest;

  /** @internal */
  constructor(client: TuiTest) {
    this.#client = client;
  }

  /** Clicks a cell, or the first match of onText. */
  async click(x?: number | null, y?: number | null, options: t.ClickOptions & { onText?: string } = {}): Promise<void> {
    await this.#client.call("mouse.click", { ...toSnakeCase(encodeButtonOptions(options)), x, y });
  }

  async move(x: number, y: number, options: t.Modifiers = {}): Promise<void> {
    await this.#client.call("mouse.move", { ...omitUndefined(options), x, y });
  }

  async down(x: number, y: number, options: t.ButtonOptions = {}): Promise<void> {
    await this.#client.call("mouse.down", { ...encodeButtonOptions(options), x, y });
  }

  async up(x: number, y: number, options: t.ButtonOptions = {}): Promise<void> {
    await this.#client.call("mouse.up", { ...encodeButtonOptions(options), x, y });
  }

  async drag(x1: number, y1: number, x2: number, y2: number, options: t.ButtonOptions = {}): Promise<void> {
    await this.#client.call("mouse.drag", { ...encodeButtonOptions(options), x1, y1, x2, y2 });
  }

  async scroll(
    direction: "up" | "down" | "left" | "right",
    options: t.Modifiers & { amount?: number; x?: number; y?: number } = {},
  ): Promise<void> {
    await this.#client.call("mouse.scroll", { ...omitUndefined(options), direction });
  }
}
