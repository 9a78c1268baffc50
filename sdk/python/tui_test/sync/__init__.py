"""The blocking API: that of tui_test, with no `await`. Errors and types come from tui_test."""

from .client import TuiTest, close_all, get_recording, sessions
from .locator import Locator
from .retry import wait_until_passes
from .workspace import create_workspace, remove_workspace

__all__ = [
    "Locator",
    "TuiTest",
    "close_all",
    "create_workspace",
    "get_recording",
    "remove_workspace",
    "sessions",
    "wait_until_passes",
]
