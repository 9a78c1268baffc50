"""Encodes the library's arguments as JSON-RPC parameters. The engine validates their values."""

import base64
import functools
import itertools
import os
import re
import secrets
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, get_args

from . import _wire as wire
from ._records import copy_as_json, get_set_fields
from .errors import UsageError
from .types import (
    Backend,
    ClientOptions,
    ExecutionContext,
    FilterOptions,
    MaskOptions,
    PaneSelector,
    Region,
    ScopeOptions,
    TextAnchor,
    TextPattern,
    TextScope,
    TextStyle,
    Timeouts,
)

_MAX_SESSION_NAME = 64
_REGEX_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
_STYLE_COLORS = {"foreground": "fg", "background": "bg", "underline_color": "underline_color"}
_session_counter = itertools.count()
_import_time_ms = time.time_ns() // 1_000_000


def resolve_session_name(session: str | None) -> str:
    return session or os.environ.get("TUI_TEST_SESSION") or "default"


def unique_session(prefix: str | None = None) -> str:
    """Returns a session name that is unique across tests and processes."""
    suffix = f"-{os.getpid()}-{secrets.token_hex(4)}-{next(_session_counter)}"
    return re.sub(r"[^A-Za-z0-9_-]", "-", prefix or "tui-test")[: _MAX_SESSION_NAME - len(suffix)] + suffix


def check_choice(parameter_name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"unknown {parameter_name} {value!r}; expected one of {', '.join(choices)}")


def check_keywords(options: Iterable[str], known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            raise TypeError(f"unknown option {name!r}; expected one of {', '.join(known)}")


def normalize_options(options: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Validates options, and returns a copy in which the fields of context are options themselves."""
    check_keywords(options, known)
    normalized = get_set_fields(options)
    normalized |= copy_as_json({name: value for name, value in normalized.items() if name in ClientOptions.__annotations__})
    context = normalized.pop("context", {})
    check_keywords(context, ExecutionContext.__annotations__)
    normalized |= context
    _check_option_values(normalized)
    return normalized


def _check_option_values(options: Mapping[str, Any]) -> None:
    for name, timeout in options.get("timeouts", {}).items():
        check_choice("timeout class", name, Timeouts.__annotations__)
        if timeout < 0:
            raise ValueError(f"the {name} timeout must not be negative, got {timeout}")
    check_choice("backend", options.get("backend") or "native", get_args(Backend))
    artifacts = options.get("artifacts")
    if artifacts:
        check_keywords(artifacts, ("dir", "on_failure", "include_recording"))
        check_choice("artifacts.on_failure", artifacts.get("on_failure", "all"), ("all", "html", "text", "svg", "none"))
        if not artifacts.get("dir") and artifacts.get("on_failure") != "none":
            raise ValueError("artifacts needs a dir, unless on_failure is 'none'")


def encode_spawn_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the arguments that open and run share, from normalized options."""
    profile = get_set_fields(options.get("profile"))
    for name in ("colors", "timeouts", "recording", "trace"):
        profile[name] = get_set_fields(options.get(name, profile.get(name)))
    if "style" in options:
        profile["recording"]["style"] = options["style"]
    for name in ("selected_style", "focused_style"):
        if name in profile:
            profile[name] = encode_style(profile[name])
    workspace = options.get("workspace")
    env = dict(options.get("env") or ())
    artifacts = get_set_fields(options.get("artifacts"))
    if artifacts:
        artifacts["mode"] = artifacts.pop("on_failure", None)
    if "diagnostic_context" in options:
        artifacts["context"] = options["diagnostic_context"]
    return {
        **{name: options.get(name) for name in ("backend", "cols", "rows", "cwd", "restart", "strict", "screen_history_limit")},
        "env": [f"{name}={value}" for name, value in env.items()],
        "unset_env": options.get("unset_env"),
        "wait_ready": options.get("wait_ready"),
        "no_wait_ready": options.get("wait_ready") is False,
        "redact": options.get("redact"),
        "redact_pattern": encode_patterns(options.get("redact_patterns") or ()),
        "workspace": workspace and workspace.id,
        "snapshot_directories": options.get("snapshot_directories"),
        "profile": profile,
        "artifacts": artifacts or None,
        "caller": {"operation_name": options.get("operation_name")},
    }


@functools.cache
def to_camel_case(name: str) -> str:
    return re.sub("_(.)", lambda word: word[1].upper(), name)


def require_text(value: object) -> str:
    """Rejects a non-string value. The engine would treat None as omitted text."""
    if not isinstance(value, str):
        raise UsageError(f"expected text, got {type(value).__name__}")
    return value


def encode_pattern(text: TextPattern) -> str:
    """Returns text, or a compiled pattern's source with its flags inline."""
    if not isinstance(text, re.Pattern):
        return require_text(text)
    flags = "".join(letter for flag, letter in _REGEX_FLAGS.items() if text.flags & flag)
    return f"(?{flags}){text.pattern}" if flags else text.pattern


def encode_patterns(texts: TextPattern | Sequence[TextPattern]) -> list[str]:
    return [encode_pattern(text) for text in ([texts] if isinstance(texts, (str, re.Pattern)) else texts)]


def encode_line_patterns(patterns: Sequence[TextPattern], regex: bool) -> Any:
    """Quotes the strings among compiled patterns, since the engine reads all of them alike."""
    if isinstance(patterns, (str, re.Pattern)):
        raise TypeError("patterns is a list, with one pattern for each line")
    if regex or not any(isinstance(pattern, re.Pattern) for pattern in patterns):
        return {"patterns": encode_patterns(patterns), "regex": regex}
    return {"patterns": [re.escape(p) if isinstance(p, str) else encode_pattern(p) for p in patterns], "regex": True}


def encode_filter(options: FilterOptions) -> wire.Filter:
    grep = options.get("grep")
    return {"max_bytes": 0, **options, "grep": None if grep is None else encode_pattern(grep)}


def is_regex(text: TextPattern | None, regex: bool) -> bool:
    return regex or isinstance(text, re.Pattern)


def encode_title_args(text: TextPattern, regex: bool, negated: bool, timeout: int | None) -> wire.TitleArgs:
    return {"text": encode_pattern(text), "regex": is_regex(text, regex), "not": negated, "timeout": timeout}


def encode_write_args(value: str | bytes, secret: bool) -> wire.WriteArgs:
    if isinstance(value, (bytes, bytearray, memoryview)):
        return {"bytes": base64.b64encode(value).decode(), "secret": secret}
    return {"data": require_text(value), "secret": secret}


def encode_region(rectangle: Region | None) -> str | None:
    return ",".join(map(str, rectangle)) if rectangle else None


def encode_pane(pane: PaneSelector) -> str:
    if isinstance(pane, re.Pattern):
        return f"/{encode_pattern(pane)}/"
    if pane == "":
        raise UsageError("the pane's title is empty")
    return str(pane) if isinstance(pane, int) else require_text(pane)


def encode_scope(scope: ScopeOptions) -> Any:
    check_keywords(scope, ScopeOptions.__annotations__)
    pane = scope.get("pane")
    return {**scope, "pane": None if pane is None else encode_pane(pane), "region": encode_region(scope.get("region"))}


def encode_masks(options: MaskOptions) -> Any:
    check_keywords(options, MaskOptions.__annotations__)
    scope: Any = {name: value for name, value in options.items() if name in ScopeOptions.__annotations__}
    panes = options.get("mask_pane", ())
    return {
        **encode_scope(scope),
        "mask": encode_patterns(options.get("mask", ())),
        "mask_pane": [encode_pane(pane) for pane in ([panes] if isinstance(panes, (str, int, re.Pattern)) else panes)],
        "mask_region": [encode_region(region) for region in options.get("mask_region", ())],
    }


def encode_update(update: bool) -> Any:
    """Applies TUI_TEST_UPDATE, under which a snapshot may be taken only once in a run."""
    if update or os.environ.get("TUI_TEST_UPDATE", "").lower() not in ("1", "true"):
        return {"update": update}
    return {"update": True, "update_since": int(os.environ.get("TUI_TEST_UPDATE_SINCE", _import_time_ms))}


def encode_scope_stage(scope: ScopeOptions) -> wire.Locator:
    stage: wire.Locator = encode_scope(scope)
    if region := scope.get("region"):
        x, y, w, h = region
        stage["region"] = {"x": x, "y": y, "w": w, "h": h}
    return stage


def encode_text_stage(
    text: TextPattern, regex: bool, word: bool, full: bool, whitespace: str, scope: ScopeOptions
) -> wire.Locator:
    stage = encode_scope_stage(scope)
    return {
        **stage,
        "text": encode_pattern(text),
        "regex": is_regex(text, regex),
        "word": word,
        "full": full,
        "whitespace": whitespace,
    }


def encode_text_scope(scope: TextScope | None, whitespace: str) -> Any:
    return {side: _encode_anchor(anchor, whitespace) for side, anchor in get_set_fields(scope).items()}


def _encode_anchor(anchor: TextAnchor, whitespace: str) -> wire.Locator:
    stage = encode_text_stage(anchor.text, anchor.regex, False, False, whitespace, {})
    return {**stage, "nth": anchor.occurrence} if isinstance(anchor.occurrence, int) else {**stage, "match": anchor.occurrence}


def encode_style(style: TextStyle) -> Any:
    properties = get_set_fields(style)
    for name, key in _STYLE_COLORS.items():
        if name in properties:
            properties[key] = str(properties.pop(name))
    return properties


def encode_style_stage(style: TextStyle, full: bool, scope: ScopeOptions) -> wire.Locator:
    if not (properties := encode_style(style)):
        raise ValueError("get_by_style requires at least one style property")
    return {**encode_scope_stage(scope), "style": properties, "full": full}
