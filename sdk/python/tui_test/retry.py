"""Retries a block of assertions."""

import time
from collections.abc import Callable

from tui_test._awaits import track_awaits
from tui_test.errors import ExpectationError, TuiTestError

from . import _transport as transport

__tracebackhide__ = True

_MIN_INTERVAL_SECONDS = 0.005
_MAX_INTERVAL_SECONDS = 0.1


@track_awaits
async def wait_until_passes(block: Callable[[], object], *, timeout: int = 5000) -> None:
    """Calls block until it neither raises nor returns False. After timeout milliseconds, it raises the last error."""
    deadline = time.monotonic() + timeout / 1000
    interval = _MIN_INTERVAL_SECONDS
    while True:
        try:
            if await transport.call_block(block) is False:
                raise AssertionError("the block returned False")
            return
        except Exception as error:
            if isinstance(error, TuiTestError) and not isinstance(error, ExpectationError):
                raise
            if time.monotonic() >= deadline:
                error.add_note(f"wait_until_passes: the block did not pass within {timeout} ms")
                raise
        await transport.sleep(min(interval, max(deadline - time.monotonic(), 0)))
        interval = min(2 * interval, _MAX_INTERVAL_SECONDS)
