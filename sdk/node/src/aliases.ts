// The names under which Microsoft's package exports these types.
import type * as t from "./types.js";
import type * as wire from "./wire.js";

export type ClipboardWaitOptions = t.WaitOptions;
export type EffectiveTimeouts = { [Class in keyof wire.Timeouts]-?: number };
export type ErrorKind = wire.Kind;
export type FailureArtifactStatus = "written" | "partial" | "failed";
export type FailureCellMismatch = wire.CellMismatch;
export type FailureLocatorDetails = wire.LocatorFailure;
export type FailureTextPosition = wire.Position;
export type LinkSelectorOptions = t.SelectorOptions;
export type LocatorClickOptions = t.ClickOptions & t.WaitOptions;
export type LocatorFailureReason = wire.LocatorFailure["reason"];
export type LocatorHighlightOptions = t.WaitOptions;
export type MouseButtonOptions = t.ButtonOptions;
export type MouseClickOptions = t.ClickOptions & { onText?: string };
export type RelativeLinkSelectorOptions = LinkSelectorOptions & t.Directed;
export type RelativeStyleSelectorOptions = StyleSelectorOptions & t.Directed;
export type RelativeTextSelectorOptions = TextSelectorOptions & t.Directed;
export type StyleSelectorOptions = t.SelectorOptions & t.ScopeOptions;
export type TextSelectorOptions = t.TextOptions;
export type TextStyleExpectation = t.TextStyle;
