"""Workspaces, snapshots under pytest, and retried blocks."""

import asyncio
import re

import pytest

import tui_test
from tui_test.sync import TuiTest, wait_until_passes

PLUGIN = ("-p", "tui_test.pytest_plugin")

ISOLATED_TEST = """
import os

def test_isolated(tui):
    workspace = tui.isolate("notes.txt")
    terminal = tui.run("sh", "-c", "echo changed > notes.txt; echo saved > ~/state; pwd")
    terminal.expect_file("notes.txt", contains="changed")
    terminal.expect_file("~/state", snapshot="state")
    terminal.expect_snapshot("directory", line=0)
    assert (workspace.home_directory / "state").exists() and not os.path.exists(os.path.expanduser("~/state"))
    print("workspace:", workspace.work_directory)
"""

CONFLICTING_TEST = """
import pytest

@pytest.mark.parametrize("cols", [20, 30])
def test_home(tui, cols):
    terminal = tui.run("echo", "home", cols=cols)
    terminal.wait_exit()
    terminal.expect_snapshot("home")
"""


def test_an_isolated_test_passes_from_any_directory(pytester, monkeypatch):
    test_path = pytester.makepyfile(**{"tests/test_it": ISOLATED_TEST})
    notes = test_path.with_name("notes.txt")
    notes.write_text("original")
    pytester.runpytest_subprocess(*PLUGIN, "--tui-update").assert_outcomes(passed=1)
    assert "│▒/work " in (test_path.parent / "__snapshots__/directory.snap").read_text()

    monkeypatch.chdir(pytester.mkdir("elsewhere"))
    result = pytester.runpytest_subprocess(*PLUGIN, "-s", test_path)
    result.assert_outcomes(passed=1)
    assert notes.read_text() == "original"
    assert not pytester.path.joinpath(re.search(r"workspace: (.*)", result.stdout.str())[1]).exists()

    (test_path.parent / "__snapshots__").rename(pytester.path / "__snapshots__")
    pytester.makeini("[pytest]")
    pytester.runpytest_subprocess(*PLUGIN, test_path).assert_outcomes(passed=1)


@pytest.mark.parametrize("flags", [[], ["-n2"]], ids=["alone", "xdist"])
def test_two_screens_with_one_snapshot_name_conflict(pytester, flags):
    pytester.makepyfile(CONFLICTING_TEST)
    result = pytester.runpytest_subprocess(*PLUGIN, "--tui-update", *flags)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*snapshot conflict*home.snap*"])


def test_patterns_for_panes_lines_and_masks():
    terminal = TuiTest.ephemeral(profile=tui_test.Profile(selected_style=tui_test.TextStyle(foreground="red")))
    terminal.run("printf", r"+-Log---+\n|a (1)  |\n|\033[31mb 22\033[m   |\n+-------+")
    terminal.expect_lines(["a (1)", re.compile(r"B \d+", re.IGNORECASE)], pane=re.compile("^log", re.IGNORECASE))
    assert terminal.text(pane=0, selected=True) == "b 22"
    assert terminal.expect_snapshot("log", update=True, styles=True, mask_pane=0, mask_region=[(0, 0, 1, 1)]) == "written"
    with pytest.raises(TypeError, match="unknown option 'pain'"):
        terminal.get_by_text("a", pain="Log")


def test_wait_until_passes():
    results = iter([False, False, True])
    wait_until_passes(lambda: next(results))
    assert next(results, None) is None
    with pytest.raises(ZeroDivisionError, match="did not pass within 20 ms"):
        wait_until_passes(lambda: 1 / 0, timeout=20)
    with pytest.raises(tui_test.NoSessionError):
        wait_until_passes(TuiTest.ephemeral().text, timeout=10**9)

    async def fail():
        raise AssertionError

    with pytest.raises(tui_test.UsageError, match="asynchronous"):
        wait_until_passes(fail)
    with pytest.raises(AssertionError):
        asyncio.run(tui_test.wait_until_passes(fail, timeout=20))
