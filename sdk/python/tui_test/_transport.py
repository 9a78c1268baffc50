"""Calls the engine from an event loop."""

import inspect
from collections.abc import Callable
lazy import asyncio  # the blocking API and the pytest plugin do not need it

from ._engine import get_engine, unwrap_reply
from ._replies import Reply
from ._wire import Request


async def call[R](session: str, request: Request[R], label: str = "") -> R:
    __tracebackhide__ = True
    loop = asyncio.get_running_loop()
    reply_future: asyncio.Future[Reply] = loop.create_future()

    def set_reply(reply: Reply) -> None:
        if not reply_future.done():
            reply_future.set_result(reply)

    def on_reply(reply: Reply) -> None:
        try:
            loop.call_soon_threadsafe(set_reply, reply)
        except RuntimeError:
            pass  # the loop has closed, so no task awaits the reply

    engine = get_engine()
    call_id = engine.send(session, request, on_reply)
    try:
        reply = await reply_future
    except asyncio.CancelledError:
        engine.cancel(call_id)
        raise
    result: R = unwrap_reply(reply, label)
    return result


async def call_block(block: Callable[[], object]) -> object:
    result = block()
    return await result if inspect.isawaitable(result) else result


async def sleep(seconds: float) -> None:
    await asyncio.sleep(seconds)
