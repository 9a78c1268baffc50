import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

import tui_test

TESTS = r"""
import pytest

def test_launch(tui):
    app = tui.launch("sh -c 'echo \"  Menu (1)\"; read x; echo got $x; cat'", mode="buffer", dimensions=(30, 6))
    app.wait_until_contains("Menu")
    app.assert_at("Menu (1)", 0, 2)
    app.send(r"\x41é\n")
    app.expect("got A.")
    app.assert_contains("got Aé")
    assert (app.line(0), app.cursor(), app.screen()) == ("  Menu (1)", (3, 0), "  Menu (1)\nAé\ngot Aé")
    with pytest.raises(AssertionError, match="(?s)screen:.*Menu"):
        app.wait_until_contains("absent", timeout=0)
    app.send_ctrl("D")
    app.terminal.expect_exit_code(0)
    with pytest.raises(AssertionError):
        app.assert_at("enu", 0, 2)

def test_plain_assert(tui):
    tui.open(shell="bash").exec("echo $((6 * 7))nd")
    assert False

def test_nothing_is_left_open():
    from tui_test.sync import sessions
    assert sessions() == []
"""


@pytest.mark.parametrize("flags", [[], ["-n2"]], ids=["alone", "xdist"])
def test_a_failure_shows_the_screen_and_keeps_the_trace(pytester, flags):
    pytester.makepyfile(TESTS)
    result = pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin", *flags)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*Terminal test_plain_assert*", "42nd"])
    trace = Path(re.search(r"Trace: +(.*)", result.stdout.str())[1])
    assert list(pytester.path.glob("test-results/tui-test/traces/" + trace.name)) == [trace]


def test_a_failed_expectation_shows_the_screen_once(pytester):
    pytester.makepyfile("def test_it(tui): tui.run('expr', '4000', '+', '2').get_by_text('absent').expect()")
    output = pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin", "-rN").stdout.str()
    assert len(re.findall(r"^(?:E +│)?4002\b", output, re.M)) == 1
    assert "Trace: " in output


def test_the_update_flag_writes_snapshots(pytester):
    pytester.makepyfile("def test_it(tui): tui.run('echo', 'hi').expect_snapshot('hi')")
    pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin", "--tui-update").assert_outcomes(passed=1)
    assert "hi" in (pytester.path / "__snapshots__/hi.snap").read_text("utf-8")


UNAWAITED_CALLS = """
import asyncio, pytest
from tui_test import TuiTest, sessions

retained = []

def test_discarded(tui):
    TuiTest(tui.run("cat").session).get_by_text("absent").expect()

def test_asserted():
    async def main():
        assert TuiTest().get_by_text("absent").count()
    asyncio.run(main())

def test_never_garbage_collected():
    retained.append(TuiTest().keyboard.press("a"))

def test_module_function():
    assert sessions()

@pytest.fixture
def unawaited_in_setup():
    TuiTest().open()

def test_setup(unawaited_in_setup): ...

@pytest.fixture
def unawaited_in_teardown():
    yield
    TuiTest().expect_clean()

def test_teardown(unawaited_in_teardown): ...

def test_compared():
    assert TuiTest().text() == "expected"
"""


@pytest.mark.parametrize("warning_action", ["default", "ignore", "error"])
def test_a_call_that_is_not_awaited_fails_its_test(pytester, warning_action):
    pytester.makepyfile(test_unawaited=UNAWAITED_CALLS)
    result = pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin", "-W", warning_action)
    result.assert_outcomes(passed=1, failed=6, errors=1)  # test_teardown passes, and then its teardown is an error
    for line_number, name in [
        (7, "Locator.expect"),
        (11, "Locator.count"),
        (15, "Keyboard.press"),
        (18, "sessions"),
        (22, "TuiTest.open"),
        (29, "TuiTest.expect_clean"),
        (34, "TuiTest.text"),
    ]:
        result.stdout.fnmatch_lines([f"*test_unawaited.py:{line_number}: {name}() was never awaited*"])


ALLOWED_CALLS = """
import asyncio, pytest
from tui_test import sessions

class Locator:
    async def expect(self): ...

def test_another_library():
    Locator().expect()

def test_cancelled_before_it_starts():
    async def main():
        asyncio.create_task(sessions()).cancel()
    asyncio.run(main())

@pytest.fixture
def coroutine():
    return sessions()

def test_awaits_what_a_fixture_returned(coroutine):
    assert asyncio.run(coroutine) == []
"""


def test_other_coroutines_do_not_fail_a_test(pytester):
    pytester.makepyfile(ALLOWED_CALLS)
    pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin").assert_outcomes(passed=3)


def test_every_public_coroutine_function_is_tracked():
    modules = [import_module(module.name) for module in pkgutil.walk_packages(tui_test.__path__, "tui_test.")]
    modules = [module for module in modules if "._" not in module.__name__]
    classes = [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == module.__name__
    ]
    functions = [
        value
        for namespace in modules + classes
        for name, value in vars(namespace).items()
        if inspect.iscoroutinefunction(value) and not name.startswith("_")
    ]
    assert tui_test.TuiTest.submit in functions
    assert [function.__qualname__ for function in functions if not hasattr(function, "__wrapped__")] == []
