"""One class of error for each of the command line's exit codes."""

from collections.abc import Mapping
from typing import Any

from .diagnostics import FailureArtifactRef, FailureDetails, TerminalArtifact


class TuiTestError(Exception):
    kind = "internal"
    exit_code = 5

    def __init__(
        self,
        message: str,
        *,
        details: FailureDetails | None = None,
        artifact: FailureArtifactRef | None = None,
        screen: str = "",
    ) -> None:
        super().__init__(message)
        self.message = message
        self.details = details
        self.artifact = artifact
        self.terminal: TerminalArtifact | None = None
        if artifact:
            self.terminal = TerminalArtifact(screen, artifact.screen_svg)


class ExpectationError(TuiTestError):
    """An expectation or a wait was not met. The message ends with the screen."""

    kind = "assertion"
    exit_code = 1


class UsageError(TuiTestError):
    """An argument is invalid."""

    kind = "usage"
    exit_code = 2


class NoSessionError(TuiTestError):
    """The session is not open."""

    kind = "no_session"
    exit_code = 3


class InternalError(TuiTestError):
    """The engine failed, or could not be reached."""


_ERROR_CLASS_BY_KIND = {error.kind: error for error in (ExpectationError, UsageError, NoSessionError)}


def convert_error(error: Mapping[str, Any], label: str) -> TuiTestError:
    """Converts a JSON-RPC error. label is the name of the method that failed."""
    failure = error.get("data", error)
    message, details, artifact = failure["message"], failure.get("details"), failure.get("artifact")
    if label:
        message = message if message.startswith(f"{label}: ") else f"{label}: {message}"
    return _ERROR_CLASS_BY_KIND.get(failure.get("kind"), InternalError)(
        message,
        details=details and FailureDetails.from_dict(details),
        artifact=artifact and FailureArtifactRef.from_dict(artifact),
        screen=failure.get("screen", ""),
    )
