"""Detects calls of the asyncio API that are never awaited, and so never run.

Detection reads each coroutine's state. Python's own warning is not used: it depends on the warning
filters, and is emitted only when the coroutine is garbage collected.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from types import CoroutineType
from typing import Any, cast

type _Coroutine = CoroutineType[Any, Any, Any]

# Each call's coroutine, with the caller's file and line. None while recording is off.
_calls: list[tuple[_Coroutine, str, int]] | None = None


def track_awaits[T: Callable[..., Any]](target: T) -> T:
    """Decorates a coroutine function, or every public one of a class, so that its calls can be recorded."""
    if isinstance(target, type):
        for name, method in list(vars(target).items()):
            if inspect.iscoroutinefunction(method) and not name.startswith("_"):
                setattr(target, name, track_awaits(method))
        return target

    @functools.wraps(target)
    def record_call(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        coroutine = target(*args, **kwargs)
        if (calls := _calls) is not None:
            caller = sys._getframe(1)
            calls.append((coroutine, caller.f_code.co_filename, caller.f_lineno))
        return coroutine

    return cast(T, inspect.markcoroutinefunction(record_call))


def start_recording_calls() -> None:
    global _calls
    _calls = []


def collect_unawaited_calls() -> list[str]:
    """Stops recording. Closes the recorded coroutines that have not started, and returns "file:line: name" for each."""
    global _calls
    calls, _calls = _calls or [], None
    unawaited = []
    for coroutine, filename, line_number in calls:
        if inspect.getcoroutinestate(coroutine) == inspect.CORO_CREATED:
            unawaited.append(f"{filename}:{line_number}: {coroutine.__qualname__}()")
            coroutine.close()  # suppresses the duplicate RuntimeWarning
    return unawaited
