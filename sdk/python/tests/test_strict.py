import pytest

from tui_test import ExpectationError, TextStyle
from tui_test.sync import testing

TESTS = r"""
import asyncio
from tui_test import testing

CRASH_ON_ENTER = ["sh", "-c", "echo ready; read line; kill -SEGV $$"]

def press_enter_last(terminal):
    terminal.get_by_text("ready").expect()
    terminal.press("Enter")

def test_crash(tui):
    press_enter_last(tui.run(*CRASH_ON_ENTER))

def test_crash_in_an_async_terminal():
    async def main():
        terminal = await testing.create_terminal(program=CRASH_ON_ENTER)
        await terminal.get_by_text("ready").expect()
        await terminal.press("Enter")
    asyncio.run(main())

def test_key_after_exit(tui):
    terminal = tui.run("true")
    terminal.wait_exit()
    terminal.press("q")

def test_expected_crash(tui):
    terminal = tui.run(*CRASH_ON_ENTER)
    press_enter_last(terminal)
    terminal.expect_exit_code(139)

def test_not_strict(tui):
    terminal = tui.run(*CRASH_ON_ENTER, strict=False)
    press_enter_last(terminal)

def test_warning(tui):
    tui.run("cat", backend="xtermjs")
"""


def test_pytest_reports_failures_of_the_call_phase_and_warnings(pytester):
    pytester.makepyfile(TESTS)
    result = pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin")
    result.assert_outcomes(passed=3, failed=3, errors=0, warnings=1)
    result.stdout.fnmatch_lines(["*died with exit code 139*", "Trace: *", "*.py:*: PytestWarning: tui-test: *xtermjs*"])
    result.stdout.fnmatch_lines(["FAILED *::test_crash*", "FAILED *async_terminal*", "FAILED *test_key_after_exit*"])


def crash_terminal(terminal):
    terminal.get_by_text("ready").expect()
    terminal.press("Enter")


def test_closing_reports_an_unexpected_death():
    program = ["sh", "-c", "echo ready; read line; kill -SEGV $$"]
    with pytest.raises(ExpectationError, match="139"), testing.terminal(program=program) as terminal:
        crash_terminal(terminal)
    crash_terminal(testing.create_terminal(program=program))
    with pytest.raises(ExpectationError, match="139"):
        testing.close_all_tracked()
    assert testing.tracked_count() == 0


def test_for_requires_an_assertion_to_keep_holding():
    with testing.terminal(program=["sh", "-c", "echo ready; read line; sleep 0.1; printf '\\033[2J\\033[?25l'; cat"]) as term:
        term.get_by_text("ready").with_style(TextStyle(bold=False)).expect(for_=20)
        term.expect_mode("cursor_visible", True, for_=20)
        term.press("Enter")
        with pytest.raises(ExpectationError):
            term.expect_cursor(visible=True, for_=60_000, timeout=200)


def test_a_blank_snapshot_needs_allow_blank():
    with testing.terminal(program=["cat"]) as terminal:
        with pytest.raises(ExpectationError, match="blank"):
            terminal.expect_snapshot("blank", update=True, timeout=300)
        assert terminal.expect_snapshot("blank", update=True, allow_blank=True) == "written"
