"""Calls the engine from a thread, and blocks."""

import inspect
import queue
import time
from collections.abc import Callable

from tui_test._engine import get_engine, unwrap_reply
from tui_test._replies import Reply
from tui_test._wire import Request
from tui_test.errors import UsageError


def call[R](session: str, request: Request[R], label: str = "") -> R:
    __tracebackhide__ = True
    replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
    engine = get_engine()
    call_id = engine.send(session, request, replies.put)
    try:
        reply = replies.get()
    except BaseException:  # Ctrl+C, or a test runner's alarm
        engine.cancel(call_id)
        raise
    result: R = unwrap_reply(reply, label)
    return result


def call_block(block: Callable[[], object]) -> object:
    if inspect.iscoroutine(result := block()):
        result.close()
        raise UsageError("the block is asynchronous, so it would never run; use tui_test.wait_until_passes")
    return result


def sleep(seconds: float) -> None:
    time.sleep(seconds)
