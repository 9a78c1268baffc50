import json
import os
import subprocess
import sys

import pytest

from tui_test._binary import find_binary

TESTS = r"""
import pytest

def test_plain_assert(tui):
    app = tui.run("sh", "-c", "echo total 41; stty -echo; read password; cat")
    app.get_by_text("total").expect()
    app.submit("hunter2" + "secret", secret=True)
    with pytest.raises(Exception):
        app.get_by_text("absent").expect(timeout=0)
    assert app.text() == "total 42", "hunter2secret"

def test_expectation(tui):
    app = tui.run("sh", "-c", "echo '::error::100%'; cat")
    app.restart(graceful_timeout=0)
    app.get_by_text("error").get_by_text("absent").expect(timeout=0)

def test_snapshot(tui):
    tui.run("echo", "new").expect_snapshot("missing")

@pytest.mark.parametrize("number", [1, 2])
def test_passes(tui, number):
    tui.run("echo", "ok").get_by_text("ok").expect()

@pytest.mark.xfail
def test_expected_failure(tui):
    assert False
"""


@pytest.mark.parametrize("flags", [[], ["-n2"]], ids=["alone", "xdist"])
def test_a_run_has_one_report(pytester, monkeypatch, flags):
    pytester.makepyfile(test_app=TESTS)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(pytester.path.parent))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(pytester.path / "job.md"))
    result = pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin", *flags)
    directory = pytester.path / "test-results/tui-test"
    summary = json.loads((directory / "summary.json").read_text("utf-8"))
    assert (summary["failed"], summary["passed"], summary["skipped"]) == (3, 2, 1)
    assert summary["pending_snapshots"] == ["__snapshots__/missing.snap"]
    tests = {test["name"].removeprefix("test_app.py::"): test for test in summary["tests"]}
    assert tests["test_plain_assert"]["error"] == "test_app.py:9: AssertionError: *************"
    assert (tests["test_expectation"]["line"], len(tests["test_expectation"]["traces"])) == (14, 2)

    markdown, page = (directory / "report.md").read_text("utf-8"), (directory / "report.html").read_text("utf-8")
    assert "assert 'total 41' == 'total 42'" in markdown
    assert "FAILED  expect text absent --within (error) --timeout 0  # test_app.py:14" in markdown
    assert r'"source":"app.get_by_text(\"total\").expect()"' in page
    assert "hunter2" not in markdown + page

    annotations = [line for line in result.outlines if line.startswith("::error file=")]
    assert len(annotations) == 3
    assert annotations[0].startswith(f"::error file={pytester.path.name}/test_app.py,line=14,title=test_app.py%3A%3Atest_exp")
    assert "3 failed, 2 passed, 1 skipped" in (pytester.path / "job.md").read_text("utf-8")

    pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin", "-k", "passes").assert_outcomes(passed=2)
    assert len(json.loads((directory / "summary.json").read_text("utf-8"))["tests"]) == 2
    assert list(directory.glob("traces/*")) == []


def test_a_report_replaces_no_other_file(pytester):
    pytester.makepyfile("def test_it(tui): tui.run('true')")
    other_file = pytester.path / "test-results/tui-test/junit.xml"
    other_file.parent.mkdir(parents=True)
    other_file.write_text("original")
    result = pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["the report was not written: *junit.xml exists*"])
    assert other_file.read_text() == "original"


def test_a_failed_test_is_held_for_attach(pytester, shell):
    pytester.makepyfile(
        """
        def test_it(tui):
            tui.run("sh", "-c", "echo waiting; read x; echo got $x; cat", session="held")
            assert False
        """
    )
    shell.submit(f"{sys.executable} -m pytest -q -p tui_test.pytest_plugin --tui-hold")
    shell.get_by_text("tui-test attach --session held").expect(timeout=60_000)
    shell.get_by_text("tui-test close --session held").expect()
    viewer = type(shell).ephemeral()
    viewer.run(find_binary(), "attach", "--session", "held")
    viewer.get_by_text("waiting").expect(timeout=60_000)
    viewer.submit("this")
    viewer.get_by_text("got this").expect()
    subprocess.run([find_binary(), "close", "--session", "held"], check=True, env=os.environ)
    shell.expect_exit_code(1, timeout=60_000)
    viewer.wait_exit()
