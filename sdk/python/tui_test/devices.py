"""A terminal's keyboard and mouse."""

from typing import Unpack

from tui_test import _wire as wire
from tui_test._awaits import track_awaits
from tui_test.types import Modifiers, MouseButton

lazy from .client import TuiTest  # which imports this module

__tracebackhide__ = True


@track_awaits
class Keyboard:
    """Sends keys such as "Enter", "Ctrl+C" or "F5". A delay replaces the usual pauses between them."""

    def __init__(self, client: TuiTest) -> None:
        self._client = client

    async def press(self, *keys: str, delay: int | None = None) -> None:
        await self._client._call(wire.KEY_PRESS({"keys": list(keys), "delay": delay}))

    async def down(self, *keys: str) -> None:
        await self._client._call(wire.KEY_DOWN({"keys": list(keys)}))

    async def repeat(self, *keys: str) -> None:
        await self._client._call(wire.KEY_REPEAT({"keys": list(keys)}))

    async def up(self, *keys: str) -> None:
        await self._client._call(wire.KEY_UP({"keys": list(keys)}))


@track_awaits
class Mouse:
    """Sends the mouse reports that the program asked for. Cells count from 0."""

    def __init__(self, client: TuiTest) -> None:
        self._client = client

    async def click(
        self,
        x: int | None = None,
        y: int | None = None,
        *,
        on_text: str | None = None,
        button: MouseButton = "left",
        clicks: int = 1,
        **modifiers: Unpack[Modifiers],
    ) -> None:
        """Clicks a cell, or the first match of on_text."""
        args: wire.MouseClickArgs = {"x": x, "y": y, "on_text": on_text, "button": str(button), "clicks": clicks}
        await self._client._call(wire.MOUSE_CLICK({**args, **modifiers}))

    async def move(self, x: int, y: int, **modifiers: Unpack[Modifiers]) -> None:
        await self._client._call(wire.MOUSE_MOVE({"x": x, "y": y, **modifiers}))

    async def down(self, x: int, y: int, *, button: MouseButton = "left", **modifiers: Unpack[Modifiers]) -> None:
        await self._client._call(wire.MOUSE_DOWN({"x": x, "y": y, "button": str(button), **modifiers}))

    async def up(self, x: int, y: int, *, button: MouseButton = "left", **modifiers: Unpack[Modifiers]) -> None:
        await self._client._call(wire.MOUSE_UP({"x": x, "y": y, "button": str(button), **modifiers}))

    async def drag(
        self, x1: int, y1: int, x2: int, y2: int, *, button: MouseButton = "left", **modifiers: Unpack[Modifiers]
    ) -> None:
        await self._client._call(wire.MOUSE_DRAG({"x1": x1, "y1": y1, "x2": x2, "y2": y2, "button": str(button), **modifiers}))

    async def scroll(self, direction: str, *, amount: int = 3, x: int = 0, y: int = 0, **modifiers: Unpack[Modifiers]) -> None:
        """Scrolls the wheel up, down, left or right."""
        await self._client._call(wire.MOUSE_SCROLL({"direction": direction, "amount": amount, "x": x, "y": y, **modifiers}))
