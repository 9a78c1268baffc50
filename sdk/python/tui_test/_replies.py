"""Parses the engine's output: a JSON line for each reply, then any attachment's bytes."""

import json
import os
from collections.abc import Iterator
from typing import Any

type Reply = dict[str, Any]


def read_replies(descriptor: int) -> Iterator[Reply]:
    """Yields replies until EOF. It uses no buffered reader, whose lock a fork would inherit."""
    pending = bytearray()
    while chunk := os.read(descriptor, 1 << 16):
        search_start = len(pending)
        pending += chunk
        while (end := pending.find(b"\n", search_start)) >= 0:
            reply = json.loads(pending[:end].decode())
            del pending[: end + 1]
            search_start = 0
            if attachment := reply.get("attachment"):
                reply["result"][attachment["key"]] = _read_attachment(descriptor, pending, attachment["size"])
            yield reply


def _read_attachment(descriptor: int, pending: bytearray, size: int) -> str:
    """Reads size bytes, of which the first are taken from pending."""
    data = memoryview(bytearray(size))
    offset = min(size, len(pending))
    data[:offset] = pending[:offset]
    del pending[:offset]
    while offset < size:
        count = os.readinto(descriptor, data[offset:])
        if count == 0:
            raise ValueError("the attachment is truncated")
        offset += count
    return str(data, "utf-8", "replace")
