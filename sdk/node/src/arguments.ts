// Encodes the library's arguments as JSON-RPC parameters. The engine validates their values
// and rejects unknown names, so a misspelt option cannot weaken an assertion. The remaining
// options are spread last, so that a value computed here does not override one of them.
import { performance } from "node:perf_hooks";
import { types } from "node:util";
import { UsageError } from "./errors.js";
import type * as t from "./types.js";
import type * as wire from "./wire.js";

const MAX_SESSION_NAME = 64;
let sessionCounter = 0;

export function resolveSessionName(session?: string): string {
  return session || process.env.TUI_TEST_SESSION || "default";
}

/** Returns a session name that is unique across tests and processes. */
export function uniqueSession(prefix?: string): string {
  const suffix = `-${process.pid}-${crypto.randomUUID().slice(0, 8)}-${sessionCounter++}`;
  return (prefix || "tui-test").replace(/[^\w-]/g, "-").slice(0, MAX_SESSION_NAME - suffix.length) + suffix;
}

export function checkChoice(parameterName: string, value: string, choices: string[]): void {
  if (!choices.includes(value)) {
    throw new TypeError(`unknown ${parameterName} '${value}'; expected one of ${choices.join(", ")}`);
  }
}

/** Options in which the fields of context are options themselves. */
export type NormalizedOptions = Omit<t.SpawnOptions, "context"> & t.ExecutionContext;

/** Validates options, and copies those that a client keeps. */
export function normalizeOptions(options: t.SpawnOptions): NormalizedOptions {
  const { context = {}, ...rest } = omitUndefined(options);
  checkKeys(context, ["operationName", "diagnosticContext", "artifacts", "trace", "screenHistoryLimit"]);
  const { timeouts, profile, artifacts, recording, trace, style } = rest;
  const copies = structuredClone({ timeouts, profile, artifacts, recording, trace, style, ...omitUndefined(context) });
  const normalized = omitUndefined({ ...rest, ...copies });
  checkOptionValues(normalized);
  return normalized;
}

function checkOptionValues({ timeouts, artifacts }: t.ClientOptions): void {
  for (const [name, timeout] of Object.entries(timeouts ?? {})) {
    checkChoice("timeout class", name, ["text", "idle", "command", "exit", "ready"]);
    if (timeout < 0) {
      throw new TypeError(`the ${name} timeout must not be negative, got ${timeout}`);
    }
  }
  if (artifacts && !artifacts.dir && artifacts.onFailure !== "none") {
    throw new TypeError("artifacts needs a dir, unless onFailure is 'none'");
  }
}

/** Rejects unknown keys in options that are not passed on to the engine. */
export function checkKeys(options: object, known: string[]): void {
  for (const name of Object.keys(omitUndefined(options))) {
    checkChoice("option", name, known);
  }
}

/** Rejects a non-string value. The engine would treat undefined as omitted text. */
export function requireText(value: unknown): string {
  if (typeof value !== "string") {
    throw new UsageError(`expected text, got ${String(value)}`);
  }
  return value;
}

/** Drops undefined values, which would override defaults. Rejects a non-object, which would spread to nothing. */
export function omitUndefined<T extends object>(options: T): T {
  if (typeof options !== "object") {
    throw new UsageError(`expected an object of options, got ${JSON.stringify(options)}`);
  }
  return Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== undefined)) as T;
}

/** Renames the keys of an object from camelCase to snake_case. */
export function toSnakeCase(options: object = {}): Record<string, never> {
  const rename = (key: string) => key.replace(/[A-Z]/g, (capital) => "_" + capital.toLowerCase());
  return Object.fromEntries(Object.entries(omitUndefined(options)).map(([key, value]) => [rename(key), value as never]));
}

function encodeRenderStyle(style: object): Record<string, unknown> {
  const entries = Object.entries<unknown>(toSnakeCase(style));
  return Object.fromEntries(
    entries.map(([key, value]) => [key, value && typeof value === "object" ? toSnakeCase(value) : value]),
  );
}

/** Returns the arguments that open and run share. */
export function encodeSpawnOptions(options: Omit<NormalizedOptions, "retries" | "operationName">): wire.OpenArgs {
  const {
    env = {},
    profile,
    timeouts,
    recording,
    style,
    trace,
    artifacts,
    diagnosticContext,
    redactPatterns,
    workspace,
    ...rest
  } = options;
  const variables = Symbol.iterator in env ? [...env] : Object.entries(env);
  const { onFailure, ...artifactFiles } = artifacts ?? {};
  return {
    env: variables.filter(([, value]) => value !== undefined).map(([name, value]) => `${name}=${value}`),
    workspace: workspace?.id,
    no_wait_ready: options.waitReady === false,
    redact_pattern: redactPatterns?.map(getPatternSource),
    profile: {
      ...toSnakeCase(profile),
      ...omitUndefined({
        colors: toSnakeCase(profile?.colors),
        selected_style: profile?.selectedStyle && encodeStyle(profile.selectedStyle),
        focused_style: profile?.focusedStyle && encodeStyle(profile.focusedStyle),
        timeouts,
        recording: style ? { ...toSnakeCase(recording), style: encodeRenderStyle(style) } : recording && toSnakeCase(recording),
        trace,
      }),
    },
    artifacts: (artifacts ?? diagnosticContext) && {
      mode: onFailure,
      context: diagnosticContext,
      ...toSnakeCase(artifactFiles),
    },
    ...toSnakeCase(rest),
  };
}

/** Returns text, or a RegExp's source with its flags inline. */
export function getPatternSource(text: t.TextPattern): string {
  if (!types.isRegExp(text)) {
    return requireText(text);
  }
  const flags = text.flags.replace(/[^ims]/g, "");
  return flags ? `(?${flags})${text.source}` : text.source;
}

export function encodePattern<T extends object>(text: t.TextPattern, options: T & { regex?: boolean }): T & { text: string } {
  const { regex, ...rest } = omitUndefined(options);
  return { ...(rest as T), text: getPatternSource(text), regex: regex || typeof text !== "string" };
}

export function encodeRegion(r?: wire.Region): string | undefined {
  return r && [r.x ?? 0, r.y ?? 0, r.w, r.h].join();
}

export function encodeMaskOptions(options: t.MaskOptions): wire.IdleArgs {
  return {
    ...toSnakeCase(options),
    ...encodeScope({ pane: options.pane, region: options.region }),
    mask: encodePatterns(options.mask),
    mask_pane: [options.maskPane ?? []].flat().map(encodePane),
    mask_region: [options.maskRegion ?? []].flat().map((region) => encodeRegion(region) ?? ""),
  };
}

export function encodePatterns(patterns: t.TextPattern | t.TextPattern[] = []): string[] {
  return [patterns].flat().map(getPatternSource);
}

/** Quotes the strings among RegExps, since the engine reads all the patterns alike. */
export function encodeLinePatterns(patterns: t.TextPattern[], regex = false): wire.LinesArgs {
  if (!Array.isArray(patterns)) {
    throw new TypeError("patterns is an array, with one pattern for each line");
  }
  if (regex || !patterns.some(types.isRegExp)) {
    return { patterns: encodePatterns(patterns), regex };
  }
  return { patterns: patterns.map((p) => (typeof p === "string" ? RegExp.escape(p) : getPatternSource(p))), regex: true };
}

export function encodePane(pane: t.PaneSelector): string {
  if (pane === "") {
    throw new UsageError("the pane's title is empty");
  }
  return types.isRegExp(pane) ? `/${getPatternSource(pane)}/` : typeof pane === "number" ? String(pane) : requireText(pane);
}

/** Encodes the pane of a locator's stage, whose region stays an object. */
export function encodeStageScope<T extends t.ScopeOptions>(options: T): Omit<T, "pane"> & { pane?: string } {
  return { ...omitUndefined(options), pane: options.pane === undefined ? undefined : encodePane(options.pane) };
}

export function encodeScope<T extends t.ScopeOptions>(
  options: T,
): Omit<T, "pane" | "region"> & { pane?: string; region?: string } {
  return { ...encodeStageScope(options), region: encodeRegion(options.region) } as never;
}

const IMPORT_TIME_MS = Math.floor(performance.timeOrigin + performance.now());

/** The part of Vitest's global expect that says whether it was run with -u. */
interface VitestExpect {
  getState?(): { snapshotState?: { snapshotUpdateState?: string } };
}

/** Applies TUI_TEST_UPDATE and `vitest -u`, under which a snapshot may be taken only once in a run. */
export function encodeUpdate(update = false): { update: boolean; update_since?: number } {
  const vitestExpect = (globalThis as Record<symbol, VitestExpect | undefined>)[Symbol.for("expect-global")];
  const isVitestUpdate = vitestExpect?.getState?.().snapshotState?.snapshotUpdateState === "all";
  const isRunUpdate = isVitestUpdate || /^(1|true)$/i.test(process.env.TUI_TEST_UPDATE ?? "");
  return isRunUpdate && !update ? { update: true, update_since: IMPORT_TIME_MS } : { update };
}

export function encodeFilter(options: t.FilterOptions): wire.Filter {
  return { max_bytes: 0, ...toSnakeCase(options), grep: options.grep && getPatternSource(options.grep) };
}

export function encodeButtonOptions<T extends t.ButtonOptions>(options: T): Omit<T, "button"> & { button?: string } {
  return { ...omitUndefined(options), button: options.button?.toString() };
}

function encodeStyle({ foreground, background, underlineColor, ...rest }: t.TextStyle): wire.TextStyle {
  const colors = { fg: foreground?.toString(), bg: background?.toString(), underline_color: underlineColor?.toString() };
  return { ...colors, ...toSnakeCase(rest) };
}

/** Returns undefined for a style with no properties. */
export function encodeMatchStyle(style: t.TextStyle = {}): wire.TextStyle | undefined {
  return Object.keys(omitUndefined(style)).length === 0 ? undefined : encodeStyle(style);
}

function encodeSelectorOptions({ matchStyle, ...rest }: t.SelectorOptions & t.ScopeOptions): wire.Locator {
  return { ...encodeStageScope(rest), match_style: encodeMatchStyle(matchStyle) };
}

export function encodeTextStage(text: t.TextPattern, options: t.TextOptions): wire.Locator {
  const { scope = {}, ...rest } = omitUndefined(options);
  checkKeys(scope, ["after", "before"]);
  const [after, before] = [scope.after, scope.before].map((anchor) => anchor && encodeAnchor(anchor, rest.whitespace));
  return { after, before, ...encodeSelectorOptions(encodePattern(text, rest)) };
}

function encodeAnchor({ text, occurrence = "unique", ...rest }: t.TextAnchor, whitespace?: string): wire.Locator {
  return { ...encodePattern(text, rest), whitespace, ...(typeof occurrence === "string" ? { match: occurrence } : occurrence) };
}

export function encodeStyleStage(style: t.TextStyle, options: t.SelectorOptions & t.ScopeOptions): wire.Locator {
  if (!encodeMatchStyle(style)) {
    throw new TypeError("getByStyle requires at least one style property");
  }
  return { ...encodeSelectorOptions(omitUndefined(options)), style: encodeStyle(style) };
}

export function encodeLinkStage(uri: string, options: t.SelectorOptions): wire.Locator {
  return { ...encodeSelectorOptions(omitUndefined(options)), link: requireText(uri) };
}
