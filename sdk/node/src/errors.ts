import type * as wire from "./wire.js";

export type FailureDetails = wire.Details;
export type FailureReason = wire.Reason;
export type FailureArtifactRef = wire.Artifact;

/** The screen at a failure, and the path of its screenshot. */
export interface TerminalArtifact {
  text?: string;
  screenshot?: string;
}

/** There is one subclass for each of the command line's exit codes. */
export class TuiTestError extends Error {
  readonly kind: wire.Kind = "internal";
  readonly exitCode: number = 5;
  readonly details?: FailureDetails;
  readonly artifact?: FailureArtifactRef;
  readonly terminal?: TerminalArtifact;

  constructor(message: string, { details, artifact, screen }: Pick<wire.Failure, "details" | "artifact" | "screen"> = {}) {
    super(message);
    this.details = details;
    this.artifact = artifact;
    this.terminal = artifact && { text: screen, screenshot: artifact.screen_svg };
  }
}

/** An expectation or a wait was not met. The message ends with the screen. */
export class ExpectationError extends TuiTestError {
  override readonly kind = "assertion";
  override readonly exitCode = 1;
}

/** An argument is invalid. */
export class UsageError extends TuiTestError {
  override readonly kind = "usage";
  override readonly exitCode = 2;
}

/** The session is not open. */
export class NoSessionError extends TuiTestError {
  override readonly kind = "no_session";
  override readonly exitCode = 3;
}

/** The engine failed, or could not be reached. */
export class InternalError extends TuiTestError {}

// On the prototype, the name is there when the stack is captured.
for (const [name, type] of Object.entries({ TuiTestError, ExpectationError, UsageError, NoSessionError, InternalError })) {
  type.prototype.name = name;
}

const ERROR_CLASS_BY_KIND: Partial<Record<wire.Kind, typeof TuiTestError>> = {
  assertion: ExpectationError,
  usage: UsageError,
  no_session: NoSessionError,
};

/** Converts the engine's failure. label is the name of the method that failed. */
export function convertError({ kind, message, details, artifact, screen }: wire.Failure, label?: string): TuiTestError {
  return new (ERROR_CLASS_BY_KIND[kind] ?? InternalError)(
    label && !message.startsWith(`${label}: `) ? `${label}: ${message}` : message,
    { details, artifact, screen },
  );
}
