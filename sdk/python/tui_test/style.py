"""The appearance of screenshots and videos: the [recording.style] table of tui-test.toml. None keeps a default."""

import os
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class FontFamilies:
    """Each family is a CSS list of names. files are font files for PNG and video."""

    family: str | None = None
    bold: str | None = None
    italic: str | None = None
    bold_italic: str | None = None
    files: Sequence[str | os.PathLike[str]] | None = None


@dataclass
class WindowStyle:
    title_bar: bool | None = None
    traffic_lights: bool | None = None
    background: str | None = None
    foreground: str | None = None
    divider: str | None = None


@dataclass
class BorderStyle:
    width: float | None = None
    color: str | None = None
    radius: float | None = None


@dataclass
class ShadowStyle:
    enabled: bool | None = None
    color: str | None = None
    offset: float | None = None
    spread: float | None = None


@dataclass
class RecordingCursorStyle:
    """blink_interval_ms is the duration of one phase, visible or hidden."""

    blink: bool | None = None
    blink_interval_ms: int | None = None


@dataclass
class PaddingSides:
    top: int | None = None
    right: int | None = None
    bottom: int | None = None
    left: int | None = None


@dataclass
class RenderStyle:
    """Lengths are in pixels, and colours are #rgb or #rrggbb. An integer padding applies to all four sides."""

    font_size: float | None = None
    title_font_size: float | None = None
    canvas_background: str | None = None
    canvas_padding: int | PaddingSides | None = None
    content_padding: int | PaddingSides | None = None
    font: FontFamilies | None = None
    window: WindowStyle | None = None
    border: BorderStyle | None = None
    shadow: ShadowStyle | None = None
    cursor: RecordingCursorStyle | None = None
