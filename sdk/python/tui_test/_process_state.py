"""What a child inherits from this process, in a form that JSON can carry."""

import base64
import contextlib
import os
import re
import threading
from pathlib import Path
from typing import Any

from .errors import UsageError

_umask_lock = threading.Lock()


def get_umask() -> int:
    with contextlib.suppress(OSError):
        if match := re.search(rb"^Umask:\t(\d+)", Path("/proc/self/status").read_bytes(), re.MULTILINE):
            return int(match[1], 8)
    # The portable way sets the umask for a moment, which affects the files that other threads create.
    with _umask_lock:
        umask = os.umask(0o077)
        os.umask(umask)
    return umask


def encode_os_strings(params: dict[str, Any], *keys: str) -> None:
    """Converts each named string, path or list of them to its exact bytes. Bytes that are not UTF-8 move to KEY_base64."""
    for key in params.keys() & keys:
        is_list = isinstance(params[key], (list, tuple))
        try:
            items = [os.fsencode(item) for item in (params[key] if is_list else [params[key]])]
        except (TypeError, UnicodeEncodeError) as error:
            raise UsageError(f"{key} cannot be passed to a program: {error}") from None
        try:
            texts = [item.decode() for item in items]
        except UnicodeDecodeError:
            del params[key]
            key, texts = f"{key}_base64", [base64.b64encode(item).decode() for item in items]
        params[key] = texts if is_list else texts[0]
