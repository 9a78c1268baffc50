"""Adds pytest's results to the run's report, which the engine builds."""

import contextlib
import os
import sys
import uuid

import pytest

from . import _wire as wire
from .sync._transport import call

_SESSION = "default"  # these operations use none
_RUN_ID_VARIABLE = "TUI_TEST_PYTEST_RUN_ID"
_REPORTED_ATTRIBUTE = "tui_test_reported"  # xdist forwards the attributes of a report
_run_id_key = pytest.StashKey[str]()


def _describe_run(config: pytest.Config) -> wire.ReportRun:
    directory = os.path.join(config.getoption("tui_results"), "tui-test")
    return {"runner": "pytest", "run_id": config.stash[_run_id_key], "root": str(config.rootpath), "directory": directory}


class TestResult:
    """Collects one test's result from the reports of its phases."""

    __test__ = False

    def __init__(self, item: pytest.Item) -> None:
        self._config = item.config
        self._reference: wire.TestReference = {"test_id": uuid.uuid4().hex}
        self._duration_s = 0.0
        self._args: wire.ReportTestArgs = {
            "test_id": self._reference["test_id"],
            "name": item.nodeid,
            "file": str(item.path),
            "rerun": ["pytest", item.nodeid],
            "status": "passed",
            "retry": getattr(item, "execution_count", 1) > 1,  # set by pytest-rerunfailures
            "deferred": True,
        }

    def add_session(self, session: str) -> None:
        call(session, wire.REPORT_ADD_SESSION(self._reference))

    def hold(self, report: pytest.TestReport) -> None:
        """Blocks, if TUI_TEST_HOLD is set, until the user closes one of the test's sessions."""
        if instructions := call(_SESSION, wire.HOLD_START(self._reference))["text"]:
            capture = self._config.pluginmanager.getplugin("capturemanager")
            with capture.global_and_fixture_disabled() if capture else contextlib.nullcontext():
                # xdist discards stdout
                print(f"\n{report.longreprtext}\n\n{report.nodeid}: {instructions}", file=sys.stderr, flush=True)
            call(_SESSION, wire.HOLD_WAIT(self._reference))

    def add_phase(self, report: pytest.TestReport) -> None:
        """Keeps the first failure. After the teardown phase, sends the result to the engine."""
        self._duration_s += report.duration
        if not report.passed and self._args["status"] != "failed":
            self._args["status"] = report.outcome
            if report.failed:
                crash = getattr(report.longrepr, "reprcrash", None)
                self._args["message"] = crash.message if crash else report.longreprtext
                self._args["location"] = f"{crash.path}:{crash.lineno}" if crash else ""
        if report.when == "teardown":
            args = {**_describe_run(self._config), **self._args, "duration_ms": round(self._duration_s * 1000)}
            output = call(_SESSION, wire.Request(wire.REPORT_ADD_TEST, args))
            setattr(report, _REPORTED_ATTRIBUTE, True)
            if output["text"]:  # pytest shows a section with the test's failure if its name contains "teardown"
                report.sections.append(("Terminal report at teardown", output["text"]))


class RunReporter:
    """A plugin that writes the reports at the end of a run in which any test used the fixture."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._has_tests = False
        self._output: wire.ReportOutput | None = None
        if not hasattr(config, "workerinput"):  # pytest-xdist's workers inherit it
            os.environ[_RUN_ID_VARIABLE] = uuid.uuid4().hex
        config.stash[_run_id_key] = os.environ.get(_RUN_ID_VARIABLE, "")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._has_tests = self._has_tests or hasattr(report, _REPORTED_ATTRIBUTE)

    def pytest_sessionfinish(self) -> None:
        if self._has_tests and not hasattr(self._config, "workerinput"):
            self._output = call(_SESSION, wire.REPORT_WRITE(_describe_run(self._config)))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._output:
            for line in (self._output["annotations"] + (self._output.get("warning") or self._output["text"])).split("\n"):
                terminalreporter.write_line(line)
