"""Converts between dataclasses and JSON-RPC objects."""

import dataclasses
from collections.abc import Mapping
from typing import Any


def build_dataclass[T](record: type[T], data: Mapping[str, Any], **converted: Any) -> T:
    """Constructs record from the keys of data that are its fields. Values in converted take precedence."""
    field_names = record.__dataclass_fields__  # type: ignore[attr-defined]
    return record(**{**{key: value for key, value in data.items() if key in field_names}, **converted})


def get_set_fields(options: Any) -> dict[str, Any]:
    """Returns the non-None fields of options, which is a dataclass, a mapping or None."""
    if dataclasses.is_dataclass(options):
        options = vars(options)
    return {key: value for key, value in (options or {}).items() if value is not None}


def copy_as_json(value: Any) -> Any:
    """Returns a deep copy of value in which dataclasses are dicts, and no dict has a None value."""
    if dataclasses.is_dataclass(value) or isinstance(value, Mapping):
        return {key: copy_as_json(member) for key, member in get_set_fields(value).items()}
    return [copy_as_json(item) for item in value] if isinstance(value, (list, tuple)) else value
