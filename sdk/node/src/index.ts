/// <reference lib="esnext.disposable" preserve="true" />
export { uniqueSession } from "./arguments.js";
export { closeAll, getRecording, sessions, TuiTest } from "./client.js";
export type { Keyboard, Mouse } from "./devices.js";
export { ExpectationError, InternalError, NoSessionError, TuiTestError, UsageError } from "./errors.js";
export type { FailureArtifactRef, FailureDetails, FailureReason, TerminalArtifact } from "./errors.js";
export { Locator } from "./locator.js";
export { waitUntilPasses } from "./retry.js";
export type * from "./aliases.js";
export type * from "./style.js";
export type * from "./types.js";
export { VERSION } from "./wire.js";
export { createWorkspace } from "./workspace.js";
