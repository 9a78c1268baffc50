"""The values that the library takes and returns. Times are in milliseconds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from re import Pattern
from typing import Any, Literal, TypedDict

from . import _wire as wire
from ._records import build_dataclass
from .style import RenderStyle

Backend = Literal["native", "charm", "alacritty", "ghostty", "rio", "xtermjs"]
Color = str | int  # "default", a palette index or "#rrggbb"
EnvLike = Mapping[str, object] | Iterable[tuple[str, object]] | None
LocatorDirection = Literal["within", "after", "before"]
MouseButton = Literal["left", "middle", "right"] | int
Occurrence = Literal["any", "unique", "first", "last"] | int
PaneSelector = str | int | Pattern[str]  # part of a title, an index or a pattern
PathLike = str | os.PathLike[str]
RecordingFormat = Literal["apng", "gif", "mp4", "webm", "cast", "cast3"]
Region = tuple[int, int, int, int]  # x, y, width, height
TextPattern = str | Pattern[str]
TraceMode = Literal["off", "on-failure", "on"]
UnderlineStyle = Literal["none", "single", "double", "curly", "dotted", "dashed"]

OpenResult = wire.OpenResult
Pane = wire.Pane
Viewport = wire.Viewport


class Cursor(dict[str, Any]):
    """Has x, y, visible, shape and color. It also equals a dict of only its x and y."""

    def __eq__(self, other: object) -> bool:
        return dict(self) == other or {"x": self.get("x"), "y": self.get("y")} == other

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass
class Timeouts:
    text: int | None = None
    idle: int | None = None
    command: int | None = None
    exit: int | None = None
    ready: int | None = None


@dataclass
class Colors:
    """A palette. Each colour is #rrggbb."""

    foreground: str | None = None
    background: str | None = None
    cursor: str | None = None
    black: str | None = None
    red: str | None = None
    green: str | None = None
    yellow: str | None = None
    blue: str | None = None
    magenta: str | None = None
    cyan: str | None = None
    white: str | None = None
    bright_black: str | None = None
    bright_red: str | None = None
    bright_green: str | None = None
    bright_yellow: str | None = None
    bright_blue: str | None = None
    bright_magenta: str | None = None
    bright_cyan: str | None = None
    bright_white: str | None = None


@dataclass
class Profile:
    scrollback: int | None = None
    colors: Colors | None = None
    selected_style: TextStyle | None = None
    focused_style: TextStyle | None = None


@dataclass(frozen=True)
class Workspace:
    """A test's private directories."""

    id: str
    work_directory: Path
    home_directory: Path


@dataclass
class AutomaticRecording:
    directory: PathLike | None = None
    mode: Literal["always", "on-failure", "disabled"] | None = None
    format: Literal["cast", "cast3"] | None = None
    _: KW_ONLY
    max_bytes: int | None = None
    style: wire.ImageStyle | None = None


@dataclass
class TraceOptions:
    mode: TraceMode | None = None
    directory: PathLike | None = None


class ArtifactOptions(TypedDict, total=False):
    dir: PathLike
    on_failure: Literal["all", "html", "text", "svg", "none"]
    include_recording: bool


@dataclass
class ExecutionContext:
    """Diagnostic settings. Each overrides the option of the same name, and an empty trace means off."""

    operation_name: str | None = None
    diagnostic_context: Mapping[str, str] | None = None
    artifacts: ArtifactOptions | None = None
    trace: TraceOptions | Mapping[str, Any] | None = None
    screen_history_limit: int | None = None


class ClientOptions(TypedDict, total=False):
    """The options of TuiTest, which apply to every session that it starts."""

    backend: Backend | None
    timeouts: Timeouts | Mapping[str, int] | None
    profile: Profile | Mapping[str, Any] | None
    screen_history_limit: int | None
    artifacts: ArtifactOptions | None
    recording: AutomaticRecording | Mapping[str, Any] | None
    trace: TraceOptions | Mapping[str, Any] | None
    style: RenderStyle | Mapping[str, Any] | None
    context: ExecutionContext | Mapping[str, Any] | None


class SpawnOptions(ClientOptions, total=False):
    """The options of open and run. Each overrides the client's option of the same name."""

    cols: int | None
    rows: int | None
    cwd: PathLike | None
    env: EnvLike
    unset_env: Sequence[str] | None
    redact: Sequence[str] | None
    redact_patterns: Sequence[TextPattern] | None
    wait_ready: bool | None
    restart: bool
    retries: int
    strict: bool
    workspace: Workspace | None
    snapshot_directories: Sequence[PathLike] | None


class ScopeOptions(TypedDict, total=False):
    """Limits a call to part of the screen. Lines count from 0, and -1 is the last with text."""

    pane: PaneSelector | None
    focused: bool
    border: bool
    line: int | None
    selected: bool
    region: Region | None


class MaskOptions(ScopeOptions, total=False):
    """A scope, and the parts of it to ignore."""

    mask: TextPattern | Sequence[TextPattern]
    mask_pane: PaneSelector | Sequence[PaneSelector]
    mask_region: Sequence[Region]


class Modifiers(TypedDict, total=False):
    """The keys held during a mouse action. With force it is sent even to a program that did not ask for it."""

    alt: bool
    ctrl: bool
    shift: bool
    force: bool


@dataclass
class TextStyle:
    """The style that cells must have. A property that is None matches any value."""

    foreground: Color | None = None
    background: Color | None = None
    bold: bool | None = None
    dim: bool | None = None
    italic: bool | None = None
    underline_style: UnderlineStyle | None = None
    underline_color: Color | None = None
    inverse: bool | None = None
    hidden: bool | None = None
    strikethrough: bool | None = None
    blink: bool | None = None


@dataclass
class TextAnchor:
    """Text that bounds a search. An integer occurrence is an index from 0."""

    text: TextPattern
    regex: bool = False
    occurrence: Occurrence = "unique"


@dataclass
class TextScope:
    """Limits a search to the text after one anchor, before another, or between both."""

    after: TextAnchor | None = None
    before: TextAnchor | None = None


@dataclass
class Cell:
    x: int
    y: int
    char: str
    fg: Color
    bg: Color
    bold: bool
    dim: bool
    italic: bool
    inverse: bool
    invisible: bool
    strike: bool
    blink: bool
    underline: bool
    underline_style: UnderlineStyle
    underline_color: Color
    link: str = ""
    link_id: str = ""

    @classmethod
    def from_run(cls, run: wire.CellRun) -> list[Cell]:
        x, y, _, *style = vars(build_dataclass(cls, run["first"])).values()
        return [cls(column, y, char, *style) for column, char in enumerate(run["chars"], x)]


@dataclass
class BellEvent:
    sequence: int
    elapsed_ms: int


@dataclass
class ExecResult:
    """A command's result. omitted_bytes and omitted_lines count the output that was truncated."""

    output: str
    exit_code: int | None
    omitted_bytes: int = 0
    omitted_lines: int = 0


@dataclass
class TextPosition:
    row: int
    column: int


@dataclass
class TextSpan:
    """The columns of one row from start up to, but not including, end."""

    row: int
    start: int
    end: int


class FilterOptions(TypedDict, total=False):
    """Which lines of output to return."""

    grep: TextPattern | None
    context: int | None
    tail: int | None
    max_bytes: int | None


class NodeOptions(TypedDict, total=False):
    """Conditions on a node besides its role. name is a case-insensitive substring or /regex/."""

    name: str | None
    exact: bool | None
    ref: str | None
    test_id: str | None
    state: list[str] | None


@dataclass
class TextMatch:
    text: str
    start: TextPosition
    end: TextPosition
    spans: list[TextSpan]
    node: wire.Node | None = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> TextMatch:
        spans = [TextSpan(**span) for span in data["spans"]]
        return cls(data["text"], TextPosition(**data["start"]), TextPosition(**data["end"]), spans, data.get("node"))


def decode_colors(colors: wire.Colors) -> dict[str, Any]:
    """Converts the palette's keys to integers."""
    return {**colors, "palette": {int(index): color for index, color in colors["palette"].items()}}


@dataclass
class State:
    cols: int
    rows: int
    cursor: Cursor
    title: str | None
    cwd: str | None
    last_command: str | None
    last_exit: int | None
    exit_signal: str | None
    exited: int | None
    ready: bool
    timeouts: Timeouts
    text: str
    session_shell: str | None
    bell_count: int = 0
    modes: dict[str, bool] = field(default_factory=dict)
    mouse_mode: str = "none"
    colors: dict[str, Any] = field(default_factory=dict)
    backend: str = "native"
    program: wire.Program | None = None
    tracking: str = "none"

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> State:
        return build_dataclass(
            cls,
            data,
            cursor=Cursor(data["cursor"]),
            timeouts=Timeouts(**data["timeouts"]),
            colors=decode_colors(data["colors"]),
        )
