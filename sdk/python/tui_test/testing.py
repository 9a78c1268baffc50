"""Terminals for tests: each has a unique session name, and is closed at the latest when the process ends.

They are strict: undelivered input is an error, and so is closing one whose program has died unexpectedly.
"""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

from tui_test._arguments import unique_session
from tui_test._awaits import track_awaits
from tui_test._defaults import (
    DEFAULT_SHELL,
    TerminalOptions,
    apply_defaults,
    get_terminal_defaults,
    reset_terminal_defaults,
    set_terminal_defaults,
    terminal_snapshot,
)
from tui_test.errors import ExpectationError, TuiTestError, UsageError

from .client import TuiTest

__all__ = [
    "DEFAULT_SHELL",
    "TerminalOptions",
    "close_all_tracked",
    "create_terminal",
    "get_terminal_defaults",
    "reset_terminal_defaults",
    "set_terminal_defaults",
    "terminal",
    "terminal_snapshot",
    "track_terminal",
    "tracked_count",
    "untrack_terminal",
]

__tracebackhide__ = True

_tracked: set[TuiTest] = set()


def track_terminal(term: TuiTest) -> None:
    _tracked.add(term)


def untrack_terminal(term: TuiTest) -> None:
    _tracked.discard(term)


def tracked_count() -> int:
    return len(_tracked)


@track_awaits
async def close_all_tracked() -> None:
    """Closes every tracked terminal, then raises the first failed end-of-test check."""
    failures = []
    for term in _tracked.copy():
        untrack_terminal(term)
        try:
            await term.close()
        except ExpectationError as error:
            failures.append(error)
        except TuiTestError:
            pass  # the remaining terminals must still be closed
    if failures:
        raise failures[0]


@track_awaits
async def create_terminal(**options: Any) -> TuiTest:
    """Returns an open, tracked terminal. It takes the fields of TerminalOptions."""
    merged_options = apply_defaults(options)
    prefix, program = merged_options.pop("prefix", None), merged_options.pop("program", None)
    shell = {name: merged_options.pop(name) for name in ("shell", "no_rc") if name in merged_options}
    if isinstance(program, str):
        raise TypeError("program is a list of the program and its arguments")
    session = merged_options.pop("session", None) or unique_session(prefix)
    term = TuiTest(session, timeouts=merged_options.get("timeouts"), context=merged_options.get("context"))
    try:
        if program:
            await term.run(*program, **merged_options)
        else:
            await term.open(**shell, **merged_options)
    except UsageError, TypeError, ValueError:
        raise  # nothing was started, and a live session of this name must stay open
    except BaseException:
        await term.close_quiet()
        raise
    track_terminal(term)
    return term


@asynccontextmanager
async def terminal(**options: Any) -> AsyncGenerator[TuiTest]:
    """Creates a terminal for the duration of a with block."""
    term = await create_terminal(**options)
    try:
        async with term:
            yield term
    finally:
        untrack_terminal(term)
