"""The options of the testing utilities, which both APIs share."""

import copy
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._arguments import check_keywords
from ._records import get_set_fields
from .style import RenderStyle
from .types import (
    ArtifactOptions,
    AutomaticRecording,
    Backend,
    EnvLike,
    ExecutionContext,
    PathLike,
    Profile,
    Timeouts,
    TraceOptions,
    Workspace,
)

DEFAULT_SHELL = "powershell" if os.name == "nt" else "zsh" if sys.platform == "darwin" else "bash"


@dataclass
class TerminalOptions:
    """The options of create_terminal. If program (an argv) is set, it runs instead of a shell."""

    backend: Backend | None = None
    shell: str | None = None
    program: Sequence[str] | None = None
    cols: int | None = None
    rows: int | None = None
    cwd: PathLike | None = None
    env: EnvLike = None
    session: str | None = None
    prefix: str | None = None
    retries: int | None = None
    wait_ready: bool | None = None
    timeouts: Timeouts | None = None
    profile: Profile | None = None
    screen_history_limit: int | None = None
    artifacts: ArtifactOptions | None = None
    recording: AutomaticRecording | None = None
    trace: TraceOptions | None = None
    no_rc: bool | None = None
    unset_env: Sequence[str] | None = None
    redact: Sequence[str] | None = None
    redact_patterns: Sequence[str] | None = None
    workspace: Workspace | None = None
    snapshot_directories: Sequence[PathLike] | None = None
    style: RenderStyle | None = None
    context: ExecutionContext | None = None
    strict: bool | None = None


_defaults: dict[str, Any] = {}


def set_terminal_defaults(**values: Any) -> None:
    """Sets TerminalOptions for every terminal created from now on."""
    check_keywords(values, TerminalOptions.__annotations__)
    _defaults.update(values)


def get_terminal_defaults() -> TerminalOptions:
    """Returns a copy of the options that set_terminal_defaults has set."""
    return TerminalOptions(**copy.deepcopy(_defaults))


def reset_terminal_defaults() -> None:
    _defaults.clear()


def apply_defaults(options: Mapping[str, Any]) -> dict[str, Any]:
    check_keywords(options, TerminalOptions.__annotations__)
    return {"retries": 2, "strict": True, **get_set_fields(_defaults), **get_set_fields(options)}


def terminal_snapshot(text: str) -> str:
    """Trims the end of each line, and the blank lines at the end."""
    return "\n".join(line.rstrip() for line in text.rstrip().split("\n"))
