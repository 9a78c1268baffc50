"""Lazy queries for text on the screen."""

from typing import Literal, Unpack

from tui_test import _arguments as arguments
from tui_test import _wire as wire
from tui_test._awaits import track_awaits
from tui_test.errors import UsageError
from tui_test.types import (
    LocatorDirection,
    Modifiers,
    MouseButton,
    NodeOptions,
    ScopeOptions,
    TextMatch,
    TextPattern,
    TextScope,
    TextStyle,
)

lazy from .client import TuiTest  # which imports this module

__tracebackhide__ = True


@track_awaits
class Locator:
    """A query that is resolved again at each use. Every builder returns a new one."""

    def __init__(self, client: TuiTest, stage: wire.Locator) -> None:
        self._client = client
        self._stage = stage
        self._wait_succeeded = False

    def __bool__(self) -> bool:
        """Rejects `assert locator`, which could not fail. `assert locator.wait()` can."""
        if not self._wait_succeeded:
            raise TypeError("a locator is a query, neither true nor false; call expect() or count() on it")
        return True

    def __repr__(self) -> str:
        return f"Locator({self._stage})"

    def get_by_text(
        self,
        text: TextPattern,
        *,
        regex: bool = False,
        word: bool = False,
        full: bool = False,
        whitespace: str = "exact",
        scope: TextScope | None = None,
        direction: LocatorDirection = "within",
        **pane_scope: Unpack[ScopeOptions],
    ) -> Locator:
        """Finds text within, after or before each match."""
        stage = arguments.encode_text_stage(text, regex, word, full, whitespace, pane_scope)
        return self._chain(stage | arguments.encode_text_scope(scope, whitespace), direction)

    def get_by_style(
        self, style: TextStyle, *, full: bool = False, direction: LocatorDirection = "within", **scope: Unpack[ScopeOptions]
    ) -> Locator:
        """Keeps a match only if all of it has the style. In a pane, or after or before a match, finds runs of the style."""
        return self._chain(arguments.encode_style_stage(style, full, scope), direction)

    def get_by_link(self, uri: str, *, full: bool = False, direction: LocatorDirection = "within") -> Locator:
        """Keeps the matches that are wholly a link to uri, or finds such links after or before them."""
        return self._chain({"link": arguments.require_text(uri), "full": full}, direction)

    def get_by_role(self, role: str, **node: Unpack[NodeOptions]) -> Locator:
        """Finds nodes of the semantic tree by role, and by name, state or test id among each node's descendants."""
        return self._chain({"node": {"role": arguments.require_text(role), **node}}, "within")

    def _chain(self, stage: wire.Locator, direction: str) -> Locator:
        arguments.check_choice("direction", direction, ("within", "after", "before"))
        return Locator(self._client, {**stage, "parent": self._stage, "direction": direction})

    def with_style(self, style: TextStyle) -> Locator:
        """Keeps the matches that are wholly in a style, before one is selected. It replaces an earlier with_style."""
        self._reject_composition()
        return Locator(self._client, {**self._stage, "match_style": arguments.encode_style(style) or None})

    def relative_to(self, parent: Locator, direction: LocatorDirection = "within") -> Locator:
        """Searches within, after or before each match of parent, in place of any earlier parent."""
        self._reject_composition()
        self._get_operand_stage(parent)
        return parent._chain(self._stage, direction)

    def _reject_composition(self) -> None:
        if self._stage.keys().isdisjoint(("text", "style", "link", "node", "pane")):
            raise UsageError("composition nodes do not accept scope or style fields")

    def any(self) -> Locator:
        """Selects every match, as a new locator does."""
        return self._select("any", None)

    def unique(self) -> Locator:
        """Makes more than one match a failure."""
        return self._select("unique", None)

    def first(self) -> Locator:
        return self._select("first", None)

    def last(self) -> Locator:
        return self._select("last", None)

    def nth(self, index: int) -> Locator:
        """Selects one match, counting from 0."""
        if not isinstance(index, int) or index < 0:
            raise ValueError("locator nth index must be a non-negative integer")
        return self._select(None, index)

    def _select(self, match: str | None, nth: int | None) -> Locator:
        return Locator(self._client, {**self._stage, "match": match, "nth": nth})

    def and_(self, other: Locator) -> Locator:
        """Matches the cells that both locators match."""
        return Locator(self._client, {"and": [self._stage, self._get_operand_stage(other)]})

    def or_(self, other: Locator) -> Locator:
        """Matches the cells that either locator matches."""
        return Locator(self._client, {"or": [self._stage, self._get_operand_stage(other)]})

    def filter(self, *, has: Locator | None = None, has_not: Locator | None = None) -> Locator:
        """Keeps the matches that contain, or lack, a match of another locator."""
        if has is None and has_not is None:
            raise ValueError("filter requires has or has_not")
        stage: wire.Locator = {"parent": self._stage}
        if has is not None:
            stage["has"] = self._get_operand_stage(has)
        if has_not is not None:
            stage["has_not"] = self._get_operand_stage(has_not)
        return Locator(self._client, stage)

    def _get_operand_stage(self, other: Locator) -> wire.Locator:
        if other._client is not self._client:
            raise ValueError("locators must come from the same TuiTest")
        return other._stage

    async def _find_matches(self) -> list[wire.Match]:
        result = await self._client._call(wire.FIND_TEXT({"locator": self._stage}), "locator.locations")
        return result["matches"]

    async def locations(self) -> list[TextMatch]:
        """Returns the matches now on the screen, without waiting."""
        return [TextMatch.from_dict(match) for match in await self._find_matches()]

    async def location(self) -> TextMatch:
        """Returns the one match now on the screen. None or several is a failure."""
        return TextMatch.from_dict(await self._client._call(wire.FIND_ONE({"locator": self._stage}), "locator.location"))

    async def count(self) -> int:
        """Counts the matches now on the screen, without waiting."""
        return len(await self._find_matches())

    async def all(self) -> list[Locator]:
        """Returns a locator for each match now on the screen."""
        return [Locator(self._client, {"parent": self._stage, "nth": index}) for index in range(await self.count())]

    async def wait(self, *, state: Literal["visible", "hidden"] = "visible", timeout: int | None = None) -> Locator:
        """Waits until there is a match, or none."""
        arguments.check_choice("locator state", state, ("visible", "hidden"))
        args: wire.ExpectTextArgs = {"locator": self._stage, "not": state == "hidden", "timeout": timeout}
        await self._client._call(wire.WAIT_TEXT(args), "locator.wait")
        self._wait_succeeded = True
        return self

    async def expect(
        self,
        *,
        not_: bool = False,
        new: bool = False,
        count: int | None = None,
        for_: int | None = None,
        timeout: int | None = None,
    ) -> None:
        """Waits for a match, for count matches, or with not_ for none. With new, only text since the last input counts."""
        args: wire.ExpectTextArgs = {
            "locator": self._stage,
            "not": not_,
            "new": new,
            "count": count,
            "for": for_,
            "timeout": timeout,
        }
        await self._client._call(wire.EXPECT_TEXT(args), "locator.expect")

    async def click(
        self, *, button: MouseButton = "left", clicks: int = 1, timeout: int | None = None, **modifiers: Unpack[Modifiers]
    ) -> None:
        """Waits for exactly one match, and clicks its middle."""
        args: wire.ClickTextArgs = {"locator": self._stage, "button": str(button), "clicks": clicks, "timeout": timeout}
        await self._client._call(wire.CLICK_TEXT({**args, **modifiers}), "locator.click")

    async def fill(self, text: str, *, secret: bool = False, timeout: int | None = None) -> None:
        """Focuses the one text box that matches, and replaces its text."""
        args: wire.FillArgs = {
            "locator": self._stage,
            "text": arguments.require_text(text),
            "secret": secret,
            "timeout": timeout,
        }
        await self._client._call(wire.FILL(args), "locator.fill")

    async def check(self, *, timeout: int | None = None) -> None:
        """Checks the single matching checkbox or radio button, unless it is already checked."""
        await self._client._call(wire.CHECK({"locator": self._stage, "timeout": timeout}), "locator.check")

    async def uncheck(self, *, timeout: int | None = None) -> None:
        """Unchecks the single matching checkbox, unless it is already unchecked."""
        await self._client._call(wire.UNCHECK({"locator": self._stage, "timeout": timeout}), "locator.uncheck")

    async def highlight(self, *, timeout: int | None = None) -> None:
        """Marks the matches in screenshots, until the next output."""
        await self.highlight_matches(timeout=timeout)

    async def highlight_matches(self, *, timeout: int | None = None) -> list[TextMatch]:
        """Like highlight, and returns the matches."""
        args: wire.HighlightArgs = {"locator": self._stage, "timeout": timeout}
        result = await self._client._call(wire.HIGHLIGHT_TEXT(args), "locator.highlight")
        return [TextMatch.from_dict(match) for match in result["matches"]]
