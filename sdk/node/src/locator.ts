import {
  requireText,
  encodeButtonOptions,
  checkChoice,
  checkKeys,
  omitUndefined,
  encodeLinkStage,
  encodeMatchStyle,
  encodeTextStage,
  encodeStyleStage,
} from "./arguments.js";
import type { TuiTest } from "./client.js";
import { UsageError } from "./errors.js";
import type * as t from "./types.js";
import type * as wire from "./wire.js";

/** A query for text on the screen, resolved again at each use. Every builder returns a new one. */
export class Locator {
  readonly #client: TuiTest;
  readonly #stage: wire.Locator;

  /** @internal */
  constructor(client: TuiTest, stage: wire.Locator) {
    this.#client = client;
    this.#stage = stage;
  }

  /** Finds text within, after or before each match. */
  getByText(text: t.TextPattern, options: t.TextOptions & t.Directed = {}): Locator {
    return this.#chain(encodeTextStage(text, options));
  }

  /** Keeps a match only if all of it has the style. In a pane, or after or before a match, finds runs of the style. */
  getByStyle(style: t.TextStyle, options: t.SelectorOptions & t.ScopeOptions & t.Directed = {}): Locator {
    return this.#chain(encodeStyleStage(style, options));
  }

  /** Keeps the matches that are wholly a link to uri, or finds such links after or before them. */
  getByLink(uri: string, options: t.SelectorOptions & t.Directed = {}): Locator {
    return this.#chain(encodeLinkStage(uri, options));
  }

  /** Finds nodes of the semantic tree among each node's descendants. */
  getByRole(role: string, options: t.NodeOptions = {}): Locator {
    return this.#chain({ node: { ...omitUndefined(options), role: requireText(role) } });
  }

  #chain(stage: wire.Locator): Locator {
    checkChoice("direction", stage.direction ?? "within", ["within", "after", "before"]);
    return new Locator(this.#client, { ...stage, parent: this.#stage });
  }

  /** Keeps the matches that are wholly in a style, before one is selected. It replaces an earlier withStyle. */
  withStyle(style: t.TextStyle): Locator {
    this.#rejectComposition();
    return new Locator(this.#client, { ...this.#stage, match_style: encodeMatchStyle(style) });
  }

  /** Searches within, after or before each match of parent, in place of any earlier parent. */
  relativeTo(parent: Locator, direction: t.LocatorDirection = "within"): Locator {
    this.#rejectComposition();
    this.#getOperandStage(parent);
    return parent.#chain({ ...this.#stage, direction });
  }

  #rejectComposition(): void {
    if (!["text", "style", "link", "node", "pane"].some((key) => key in this.#stage)) {
      throw new UsageError("composition nodes do not accept scope or style fields");
    }
  }

  /** Selects every match, as a new locator does. */
  any(): Locator {
    return this.#select("any");
  }

  /** Makes more than one match a failure. */
  unique(): Locator {
    return this.#select("unique");
  }

  first(): Locator {
    return this.#select("first");
  }

  last(): Locator {
    return this.#select("last");
  }

  /** Selects one match, counting from 0. */
  nth(index: number): Locator {
    if (!Number.isInteger(index) || index < 0) {
      throw new TypeError("locator nth index must be a non-negative integer");
    }
    return this.#select(undefined, index);
  }

  #select(match?: string, nth?: number): Locator {
    return new Locator(this.#client, { ...this.#stage, match, nth });
  }

  /** Matches the cells that both locators match. */
  and(other: Locator): Locator {
    return new Locator(this.#client, { and: [this.#stage, this.#getOperandStage(other)] });
  }

  /** Matches the cells that either locator matches. */
  or(other: Locator): Locator {
    return new Locator(this.#client, { or: [this.#stage, this.#getOperandStage(other)] });
  }

  /** Keeps the matches that contain, or lack, a match of another locator. */
  filter(options: t.LocatorFilterOptions = {}): Locator {
    checkKeys(options, ["has", "hasNot"]);
    const { has, hasNot } = options;
    if (!has && !hasNot) {
      throw new TypeError("filter requires has or hasNot");
    }
    return new Locator(this.#client, {
      parent: this.#stage,
      has: has && this.#getOperandStage(has),
      has_not: hasNot && this.#getOperandStage(hasNot),
    });
  }

  #getOperandStage(other: Locator): wire.Locator {
    if (other.#client !== this.#client) {
      throw new TypeError("locators must come from the same TuiTest");
    }
    return other.#stage;
  }

  /** Returns the matches now on the screen, without waiting. */
  async locations(): Promise<t.TextMatch[]> {
    return (await this.#client.call("find.text", { locator: this.#stage }, "locator.locations")).matches;
  }

  /** Returns the one match now on the screen. None or several is a failure. */
  async location(): Promise<t.TextMatch> {
    return await this.#client.call("find.one", { locator: this.#stage }, "locator.location");
  }

  /** Counts the matches now on the screen, without waiting. */
  async count(): Promise<number> {
    return (await this.locations()).length;
  }

  /** Returns a locator for each match now on the screen. */
  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.count() }, (_, nth) => new Locator(this.#client, { parent: this.#stage, nth }));
  }

  /** Waits until there is a match, or none. */
  async wait(options: t.LocatorWaitOptions = {}): Promise<Locator> {
    const { state = "visible", ...rest } = omitUndefined(options);
    checkChoice("locator state", state, ["visible", "hidden"]);
    await this.#client.call("wait.text", { not: state === "hidden", ...rest, locator: this.#stage }, "locator.wait");
    return this;
  }

  /** Waits for a match, for exactly count, or with not for none. With new, only text drawn since the last input counts. */
  async expect(options: t.LocatorExpectOptions = {}): Promise<void> {
    await this.#client.call("expect.text", { ...omitUndefined(options), locator: this.#stage }, "locator.expect");
  }

  /** Waits for exactly one match, and clicks its middle. */
  async click(options: t.ClickOptions & t.WaitOptions = {}): Promise<void> {
    await this.#client.call("click.text", { ...encodeButtonOptions(options), locator: this.#stage }, "locator.click");
  }

  /** Focuses the one text box that matches, and replaces its text. */
  async fill(text: string, options: t.WaitOptions & { secret?: boolean } = {}): Promise<void> {
    await this.#client.call(
      "fill",
      { ...omitUndefined(options), text: requireText(text), locator: this.#stage },
      "locator.fill",
    );
  }

  /** Checks the single matching checkbox or radio button, unless it is already checked. */
  async check(options: t.WaitOptions = {}): Promise<void> {
    await this.#client.call("check", { ...omitUndefined(options), locator: this.#stage }, "locator.check");
  }

  /** Unchecks the single matching checkbox, unless it is already unchecked. */
  async uncheck(options: t.WaitOptions = {}): Promise<void> {
    await this.#client.call("uncheck", { ...omitUndefined(options), locator: this.#stage }, "locator.uncheck");
  }

  /** Marks the matches in screenshots, until the next output. */
  async highlight(options: t.WaitOptions = {}): Promise<void> {
    await this.highlightMatches(options);
  }

  /** Like highlight, and returns the matches. */
  async highlightMatches(options: t.WaitOptions = {}): Promise<t.TextMatch[]> {
    const params = { ...omitUndefined(options), locator: this.#stage };
    return (await this.#client.call("highlight.text", params, "locator.highlight")).matches;
  }
}
