"""Structured details of a failure."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ._records import build_dataclass
from ._wire import Program
from ._wire import Reason as FailureReason

__all__ = [
    "FailureArtifactRef",
    "FailureArtifactStatus",
    "FailureCellMismatch",
    "FailureComparison",
    "FailureDetails",
    "FailureLocation",
    "FailureLocatorDetails",
    "FailureReason",
    "TerminalArtifact",
]


@dataclass(frozen=True)
class FailureComparison:
    kind: str
    expected: str | None = None
    actual: str | None = None


@dataclass(frozen=True)
class FailureLocation:
    row: int
    column: int


@dataclass(frozen=True)
class FailureCellMismatch:
    location: FailureLocation
    grapheme: str = ""
    property: str = ""
    operator: str = ""
    expected: str = ""
    actual: str = ""
    reason: str = ""
    resolved: str | None = None


@dataclass(frozen=True)
class FailureLocatorDetails:
    selectors: tuple[str, ...] = ()
    locations: tuple[FailureLocation, ...] = ()
    mismatches: tuple[FailureCellMismatch, ...] = ()
    reason: str | None = None
    stage_index: int | None = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> FailureLocatorDetails:
        return build_dataclass(
            cls,
            data,
            selectors=tuple(data.get("selectors") or ()),
            locations=tuple(build_dataclass(FailureLocation, location) for location in data.get("locations") or ()),
            mismatches=tuple(
                build_dataclass(FailureCellMismatch, cell, location=build_dataclass(FailureLocation, cell["location"]))
                for cell in data.get("mismatches") or ()
            ),
        )


@dataclass(frozen=True)
class FailureDetails:
    schema_version: int
    operation: str
    reason: FailureReason
    summary: str
    locator: FailureLocatorDetails | None = None
    comparison: FailureComparison | None = None
    truncated: bool = False
    notes: tuple[str, ...] = ()
    program: Program | None = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> FailureDetails:
        locator, comparison = data.get("locator"), data.get("comparison")
        return build_dataclass(
            cls,
            data,
            reason=FailureReason(data["reason"]),
            locator=locator and FailureLocatorDetails.from_dict(locator),
            comparison=comparison and build_dataclass(FailureComparison, comparison),
            notes=tuple(data.get("notes", ())),
        )


class FailureArtifactStatus(StrEnum):
    WRITTEN = "written"
    PARTIAL = "partial"
    FAILED = "failed"


@dataclass(frozen=True)
class FailureArtifactRef:
    """The paths of the files written for a failure."""

    status: FailureArtifactStatus
    directory: str
    manifest: str | None = None
    report: str | None = None
    screen_text: str | None = None
    screen_svg: str | None = None
    recording: str | None = None
    errors: tuple[str, ...] = ()
    report_html: str | None = None
    timeline: str | None = None
    trace: str | None = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> FailureArtifactRef:
        return build_dataclass(cls, data, status=FailureArtifactStatus(data["status"]), errors=tuple(data.get("errors", ())))


@dataclass(frozen=True)
class TerminalArtifact:
    """The screen at a failure, and the path of its screenshot."""

    text: str | None = None
    screenshot: str | None = None
