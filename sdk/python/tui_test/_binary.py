"""Finds the tui-test program."""

import os
import shutil
from pathlib import Path

from .errors import InternalError

_SCRIPT = "Scripts/tui-test.exe" if os.name == "nt" else "bin/tui-test"


def find_binary() -> str:
    """Returns TUI_TEST_BIN, else the binary installed with this package (its version matches), else the one on PATH."""
    configured_path = os.environ.get("TUI_TEST_BIN")
    if configured_path:
        return configured_path
    # The scripts directory is beside the package (pip's --target) or up to three levels above it.
    for directory in list(Path(__file__).parents)[1:5]:
        if (directory / _SCRIPT).is_file():
            return str(directory / _SCRIPT)
    path = shutil.which("tui-test")
    if path is None:
        raise InternalError("the tui-test program was not found; reinstall this package, or set TUI_TEST_BIN to its path")
    return path
