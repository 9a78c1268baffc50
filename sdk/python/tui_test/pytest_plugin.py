"""The `tui` fixture, which shows the screens and keeps the traces of a test that fails."""

import contextlib
import logging
import os
import re
import shlex
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from . import testing
from ._awaits import collect_unawaited_calls, start_recording_calls
from ._defaults import apply_defaults
from ._report import RunReporter, TestResult
from .errors import ExpectationError, NoSessionError, TuiTestError
from .handle import TuiHandle, to_milliseconds
from .sync import TuiTest, create_workspace, remove_workspace
from .sync import testing as sync_testing
from .sync.testing import create_terminal, untrack_terminal
from .types import PathLike, TraceOptions, Workspace

__tracebackhide__ = True


class Tui:
    """Starts terminals for one test. The options are the fields of TerminalOptions."""

    def __init__(self, test_name: str, results_directory: Path, test_directories: Sequence[Path], result: TestResult) -> None:
        self._result = result
        self._test_directories = test_directories
        self._workspace: Workspace | None = None
        self._test_name = test_name
        self._results_directory = results_directory
        self._terminals: list[TuiTest] = []
        self._failed = False

    def isolate(self, *paths: PathLike, keep_home: bool = False) -> Workspace:
        """Gives the test's terminals private work and home directories, with copies of paths from beside the test."""
        if self._workspace or self._terminals:
            raise RuntimeError("call isolate once, before the test's first terminal")
        self._workspace = create_workspace(*paths, directory=self._test_directories[0], keep_home=keep_home)
        return self._workspace

    def open(self, **options: Any) -> TuiTest:
        """Starts a shell."""
        merged_options = apply_defaults(options)
        merged_options.setdefault("prefix", self._test_name)
        merged_options.setdefault("trace", TraceOptions("off", self._results_directory))
        merged_options.setdefault("workspace", self._workspace)
        merged_options.setdefault("snapshot_directories", self._test_directories)
        terminal = create_terminal(**merged_options)
        self._terminals.append(terminal)
        self._result.add_session(terminal.session)
        return terminal

    def run(self, program: PathLike, *args: PathLike, **options: Any) -> TuiTest:
        """Starts a program."""
        return self.open(program=[program, *args], **options)

    def launch(
        self,
        command: str | Sequence[str],
        mode: str = "stream",
        dimensions: tuple[int, int] = (80, 24),
        timeout: float = 30,
        session_id: str | None = None,
    ) -> TuiHandle:
        """Starts a command line, split as by a shell but not run by one. The timeout, for its exit, is in seconds."""
        argv = shlex.split(command) if isinstance(command, str) else command
        if not argv:
            raise ValueError("launch needs a command")
        cols, rows = dimensions
        terminal = self.run(*argv, cols=cols, rows=rows, session=session_id, timeouts={"exit": to_milliseconds(timeout)})
        return TuiHandle(terminal, mode)

    def _report_failure(self, report: pytest.TestReport, error: BaseException | None) -> None:
        self._failed = True
        error_has_screen = isinstance(error, ExpectationError) and len(self._terminals) == 1
        for terminal in [] if error_has_screen else self._terminals:
            with contextlib.suppress(TuiTestError):  # the test may have closed it
                report.sections.append((f"Terminal {terminal.session}", terminal.text() + "\n"))
        self._result.hold(report)

    def _close_terminals(self) -> None:
        with contextlib.ExitStack() as exit_stack:  # closes the rest even if one fails
            if self._workspace:
                exit_stack.callback(remove_workspace, self._workspace)
            for terminal in self._terminals:
                untrack_terminal(terminal)
                exit_stack.callback(terminal.close, failed=self._failed)


@pytest.fixture
def tui(request: pytest.FixtureRequest) -> Iterator[Tui]:
    """Starts terminals, and closes them when the test ends."""
    directory_name = re.sub(r"[^\w.-]+", "-", request.node.nodeid)[-120:].strip("-")
    root = request.config.rootpath
    # A snapshot is found beside the test, or in any directory above it up to the root.
    test_directories = [request.path.parent, *(parent for parent in request.path.parents[1:] if parent.is_relative_to(root))]
    results_directory = root / request.config.getoption("tui_results") / directory_name
    terminals = Tui(request.node.name, results_directory, test_directories, TestResult(request.node))
    request.node.tui_terminals = terminals
    yield terminals
    terminals._close_terminals()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tui-test")
    group.addoption("--tui-update", action="store_true", help="write terminal snapshots instead of comparing them")
    group.addoption("--tui-results", default="test-results", metavar="DIR", help="the report and traces go in DIR/tui-test")
    group.addoption("--tui-hold", action="store_true", help="keep a failed test's terminals open for `tui-test attach`")


class _WarningHandler(logging.Handler):
    """Adds the engine's warnings to pytest's summary, as pytest shows no log of a passing test."""

    def emit(self, record: logging.LogRecord) -> None:
        internal_paths = (os.path.dirname(__file__), os.path.dirname(logging.__file__))
        warnings.warn(pytest.PytestWarning(f"tui-test: {record.getMessage()}"), skip_file_prefixes=internal_paths)


def pytest_configure(config: pytest.Config) -> None:
    logger, handler = logging.getLogger("tui_test"), _WarningHandler()
    logger.addHandler(handler)
    config.add_cleanup(lambda: logger.removeHandler(handler))
    config.pluginmanager.register(RunReporter(config))
    if config.getoption("tui_hold"):
        os.environ["TUI_TEST_HOLD"] = "1"
    if config.getoption("tui_update"):
        os.environ["TUI_TEST_UPDATE"] = "1"
    if not hasattr(config, "workerinput"):  # pytest-xdist's workers inherit the run's start time
        os.environ["TUI_TEST_UPDATE_SINCE"] = str(time.time_ns() // 1_000_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup() -> Generator[None]:
    start_recording_calls()  # checked after the test function, which may await what a fixture returned
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None]:
    yield from _check_awaits()
    _verify_tracked_terminals()


def _verify_tracked_terminals() -> None:
    """Makes the end-of-test checks in the call phase. At teardown, pytest would count the test as passed."""
    sessions = {terminal.session for terminal in testing._tracked} | {terminal.session for terminal in sync_testing._tracked}
    for session in sorted(sessions):
        with contextlib.suppress(NoSessionError):  # the test has closed it
            TuiTest(session).verify()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown() -> Generator[None]:
    start_recording_calls()
    return (yield from _check_awaits())


def _check_awaits() -> Generator[None]:
    """Runs a test phase, and fails it if a recorded call was never awaited. A phase that raised gets a note instead."""
    try:
        yield
    except BaseException as error:
        if message := _describe_unawaited_calls():
            error.add_note(message)
        raise
    if message := _describe_unawaited_calls():
        pytest.fail(message, pytrace=False)


def _describe_unawaited_calls() -> str:
    return "\n".join(f"{call} was never awaited; add `await`, or use tui_test.sync" for call in collect_unawaited_calls())


@pytest.hookimpl(wrapper=True, tryfirst=True)  # outermost, to see the outcome that xfail sets
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    terminals = getattr(item, "tui_terminals", None)
    if terminals and report.failed and report.when != "teardown":
        terminals._report_failure(report, call.excinfo.value if call.excinfo else None)
    if terminals:
        terminals._result.add_phase(report)
    return report
