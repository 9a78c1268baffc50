// Options are in camelCase, and results in the wire's snake_case. Times are in milliseconds.
import type { Locator } from "./locator.js";
import type { RenderStyle } from "./style.js";
import type * as wire from "./wire.js";

export type { BellEvent, Cursor, Evidence, Pane, Region, SavedTrace, Size, State, Timeouts, Viewport } from "./wire.js";
export type { ExecResult, Match as TextMatch, Node as TreeNode, OpenResult } from "./wire.js";
export type { Position as TextPosition, Span as TextSpan } from "./wire.js";

export type Backend = "native" | "charm" | "alacritty" | "ghostty" | "rio" | "xtermjs";
export type Shell = "bash" | "zsh" | "fish" | "powershell" | "pwsh" | "cmd" | "xonsh" | "elvish" | "nushell";
/** "default", a palette index or "#rrggbb"; in a style, also a name or "r,g,b". */
export type Color = string | number;
export type LocatorDirection = "within" | "after" | "before";
export type MouseButton = "left" | "middle" | "right" | number;
/** Part of a pane's title, its index, or a pattern. */
export type PaneSelector = string | number | RegExp;
export type RecordingFormat = "apng" | "gif" | "mp4" | "webm" | "cast" | "cast3";
export type Occurrence = "any" | "unique" | "first" | "last" | { nth: number };
export type TextPattern = string | RegExp;
export type TraceMode = "off" | "on-failure" | "on";
export type UnderlineStyle = "none" | "single" | "double" | "curly" | "dotted" | "dashed";

export interface Cell extends wire.Cell {
  fg: Color;
  bg: Color;
  underline_color: Color;
}

type Hue = "black" | "red" | "green" | "yellow" | "blue" | "magenta" | "cyan" | "white";

/** A palette. Each colour is #rrggbb. */
export type Colors = Partial<Record<"foreground" | "background" | "cursor" | Hue | `bright${Capitalize<Hue>}`, string>>;

export interface Profile {
  scrollback?: number;
  colors?: Colors;
  selectedStyle?: TextStyle;
  focusedStyle?: TextStyle;
}

/** A test's private directories. */
export interface Workspace extends AsyncDisposable {
  id: string;
  workDirectory: string;
  homeDirectory: string;
  /** Closes its terminals and deletes its directories. */
  remove(): Promise<void>;
}

export interface WorkspaceOptions {
  /** What the paths are relative to. */
  directory?: string;
  /** Leave HOME and the XDG variables as they are. */
  keepHome?: boolean;
}

export interface ArtifactOptions {
  dir?: string;
  onFailure?: "all" | "html" | "text" | "svg" | "none";
  includeRecording?: boolean;
}

export interface AutomaticRecording {
  directory?: string;
  mode?: "always" | "on-failure" | "disabled";
  format?: "cast" | "cast3";
  maxBytes?: number;
  style?: wire.ImageStyle;
}

export interface TraceOptions {
  mode?: TraceMode;
  directory?: string;
}

/** Diagnostic settings. Each overrides the option of the same name, and an empty trace means off. */
export interface ExecutionContext {
  operationName?: string;
  diagnosticContext?: Record<string, string>;
  artifacts?: ArtifactOptions;
  trace?: TraceOptions;
  screenHistoryLimit?: number;
}

/** The options of TuiTest, which apply to every session that it starts. */
export interface ClientOptions {
  backend?: Backend;
  timeouts?: wire.Timeouts;
  profile?: Profile;
  screenHistoryLimit?: number;
  artifacts?: ArtifactOptions;
  recording?: AutomaticRecording;
  trace?: TraceOptions;
  style?: RenderStyle;
  context?: ExecutionContext;
}

type EnvValue = string | number | boolean | undefined;

/** The options of open and run. Each overrides the client's option of the same name. */
export interface SpawnOptions extends ClientOptions {
  cols?: number;
  rows?: number;
  cwd?: string;
  env?: Record<string, EnvValue> | Iterable<readonly [string, EnvValue]>;
  unsetEnv?: string[];
  redact?: string[];
  redactPatterns?: TextPattern[];
  waitReady?: boolean;
  restart?: boolean;
  retries?: number;
  /** Makes undelivered input an error, and also closing the session after an unexpected death. */
  strict?: boolean;
  workspace?: Workspace;
  /** Where to look for `__snapshots__`, if not in the working directory. A new snapshot goes in the first. */
  snapshotDirectories?: string[];
}

export interface OpenOptions extends SpawnOptions {
  shell?: Shell;
  /** Skip the user's start-up files. */
  noRc?: boolean;
}

/** The style that cells must have. An omitted property matches any value. */
export interface TextStyle {
  foreground?: Color;
  background?: Color;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underlineStyle?: UnderlineStyle;
  underlineColor?: Color;
  inverse?: boolean;
  hidden?: boolean;
  strikethrough?: boolean;
  blink?: boolean;
}

export interface WaitOptions {
  timeout?: number;
}

export interface HoldOptions extends WaitOptions {
  /** The time for which the assertion must then keep holding. */
  for?: number;
}

export interface RestartOptions {
  gracefulTimeout?: number;
}

export interface LocatorWaitOptions extends WaitOptions {
  state?: "visible" | "hidden";
}

export interface LocatorExpectOptions extends HoldOptions {
  not?: boolean;
  new?: boolean;
  count?: number;
}

export interface LocatorFilterOptions {
  has?: Locator;
  hasNot?: Locator;
}

/** Rows padded to cols cells, joined by newlines. */
export interface PackedScreen {
  utf8: Uint8Array;
  cols: number;
  rows: number;
}

export interface PatternOptions extends WaitOptions {
  regex?: boolean;
}

export interface TitleOptions extends PatternOptions, HoldOptions {
  not?: boolean;
}

export interface SearchOptions {
  /** Search the history too. */
  full?: boolean;
}

/** Limits a call to part of the screen. */
export interface ScopeOptions {
  pane?: PaneSelector;
  focused?: boolean;
  /** Include the pane's border, with its title and footer. */
  border?: boolean;
  /** Counts from 0; -1 is the last line with text. */
  line?: number;
  selected?: boolean;
  region?: wire.Region;
}

export interface SelectorOptions extends SearchOptions {
  /** The style that the whole match must have. */
  matchStyle?: TextStyle;
}

/** Text that bounds a search. Its occurrence is "unique" by default. */
export interface TextAnchor {
  text: TextPattern;
  regex?: boolean;
  occurrence?: Occurrence;
}

export interface TextScope {
  after?: TextAnchor;
  before?: TextAnchor;
}

export interface TextOptions extends SelectorOptions, ScopeOptions {
  regex?: boolean;
  /** A match may not start or end inside a word. */
  word?: boolean;
  whitespace?: "exact" | "normalize";
  scope?: TextScope;
}

export interface FileOptions extends HoldOptions {
  contains?: string | string[];
  regex?: TextPattern | TextPattern[];
  not?: boolean;
  absent?: boolean;
  snapshot?: string;
  mask?: TextPattern | TextPattern[];
  update?: boolean;
}

export interface Directed {
  direction?: LocatorDirection;
}

export interface SecretOptions {
  /** Keep the text out of replies, recordings and errors. */
  secret?: boolean;
}

export interface TypeOptions extends SecretOptions {
  /** The time between keys, in place of the usual pauses. */
  delay?: number;
}

export interface Modifiers {
  alt?: boolean;
  ctrl?: boolean;
  shift?: boolean;
  /** Send the report even to a program that did not ask for it. */
  force?: boolean;
}

export interface ButtonOptions extends Modifiers {
  button?: MouseButton;
}

export interface ClickOptions extends ButtonOptions {
  clicks?: number;
}

/** Selects which lines of output to return. */
export interface FilterOptions {
  grep?: TextPattern;
  context?: number;
  tail?: number;
  maxBytes?: number;
}

/** Excludes volatile parts of the screen. */
export interface MaskOptions extends WaitOptions, ScopeOptions {
  mask?: TextPattern | TextPattern[];
  maskPane?: PaneSelector | PaneSelector[];
  maskRegion?: wire.Region | wire.Region[];
}

export interface SnapshotOptions extends MaskOptions, HoldOptions {
  /** Write the snapshot even if the screen is blank. */
  allowBlank?: boolean;
  /** The directory that holds __snapshots__. */
  cwd?: string;
  update?: boolean;
  /** Colours and attributes too, as tags in the text. */
  styles?: boolean;
  includeColors?: boolean;
  includeStyle?: boolean;
  includeTitle?: boolean;
}

export interface CursorOptions extends HoldOptions {
  x?: number;
  y?: number;
  visible?: boolean;
  shape?: "block" | "underline" | "bar";
}

export interface ProgressOptions extends HoldOptions {
  percent?: number;
  state?: "none" | "normal" | "error" | "indeterminate" | "paused";
}

export interface ColorsOptions extends HoldOptions {
  foreground?: string;
  background?: string;
  cursor?: string;
  palette?: (readonly [index: number, color: Color])[];
}

export type ScreenshotOptions = wire.Canvas & SearchOptions;

export interface RecordingOptions extends wire.Canvas {
  format?: RecordingFormat;
  fps?: number;
  speed?: number;
  /** The longest pause, in seconds. */
  idleTimeLimit?: number;
}

/** Conditions on a node besides its role. */
export interface NodeOptions {
  /** A case-insensitive substring of its name, or "/regex/". */
  name?: string;
  /** Match the whole name, case-sensitively. */
  exact?: boolean;
  /** States such as focused, checked or unchecked. */
  state?: string[];
}
