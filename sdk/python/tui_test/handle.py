"""The expect-style API that `tui.launch` returns. Its timeouts are in seconds."""

import contextlib
import re

from ._arguments import check_choice
from ._wire import SCREEN_MARKER
from .errors import ExpectationError
from .sync import TuiTest

__tracebackhide__ = True

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|[\\abfnrtv])")


def to_milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


class _AsAssertionError:
    """Turns a failed expectation into an AssertionError. contextlib's frames would show in pytest's report."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: object, _traceback: object) -> None:
        if isinstance(error, ExpectationError):
            raise AssertionError(error.message.replace(SCREEN_MARKER, "\n\nscreen:\n", 1)) from None


class TuiHandle:
    """A launched program. Its assertions retry, and raise AssertionError with the screen.

    In stream mode, text that has scrolled off the screen still counts.
    """

    def __init__(self, terminal: TuiTest, mode: str) -> None:
        check_choice("mode", mode, ("stream", "buffer"))
        self.terminal = terminal
        self._full = mode == "stream"

    def send(self, keys: str, raw: bool = False) -> None:
        """Writes keys, and waits briefly for the program to settle. Unless raw, backslash escapes are decoded."""
        if not raw:
            keys = _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), keys)
        self.terminal.write(keys)
        self._wait_until_settled()

    def send_ctrl(self, key: str) -> None:
        self.terminal.press("Ctrl+" + key.lower())
        self._wait_until_settled()

    def _wait_until_settled(self) -> None:
        # A timeout is not an error here: the next assertion waits for it.
        with contextlib.suppress(ExpectationError):
            self.terminal.wait_input(timeout=250)

    def expect(self, pattern: str, timeout: float = 10) -> None:
        """Waits for a regular expression in the output since the last match."""
        with _AsAssertionError():
            self.terminal.expect_stream(pattern, regex=True, timeout=to_milliseconds(timeout))

    def wait_until_contains(self, text: str, timeout: float = 10, interval: float = 0.25) -> None:
        """Waits for text. The wait is event-driven, so interval has no effect."""
        with _AsAssertionError():
            self.terminal.get_by_text(text, full=self._full).wait(timeout=to_milliseconds(timeout))

    def assert_contains(self, text: str) -> None:
        with _AsAssertionError():
            self.terminal.get_by_text(text, full=self._full).expect()

    def assert_at(self, text: str, row: int, col: int) -> None:
        """Asserts that text starts at row and col, ignoring leading spaces."""
        rest_of_row = (col, row, self.terminal.get_size()["cols"], 1)
        with _AsAssertionError():
            self.terminal.get_by_text(re.compile("^ *" + re.escape(text.strip())), region=rest_of_row).expect()

    def screen(self) -> str:
        return self.terminal.text()

    def line(self, row: int) -> str:
        return self.terminal.text(region=(0, row, self.terminal.get_size()["cols"], 1))

    def cursor(self) -> tuple[int, int]:
        """Returns the cursor's row and column."""
        cursor = self.terminal.get_cursor()
        return cursor["y"], cursor["x"]
