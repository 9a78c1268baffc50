"""Runs the suite on whichever tui_test is installed, as a harness.Driver."""

import asyncio
import json
import os
import pty
import select
import subprocess
import sys
import termios
import time
import traceback
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fixtures import DEFECT_DELAYS, PROGRAMS, Environment, Program

from tui_test import TuiTestError
from tui_test.testing import terminal

COLUMN_COUNT, ROW_COUNT = 120, 40
STARTUP_TIMEOUT_SECONDS = 30
DEFECT_TIMEOUT_MS = 2500  # half the default, since every detection waits for it


@contextmanager
def create_fixture(program: Program, defect: str = "") -> Generator[tuple[Path, Environment]]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as root:
        directory = Path(root, "work")
        yield directory, program.prepare_environment(directory, defect)


async def list_programs() -> list[dict[str, Any]]:
    return [
        {"name": name, "tests": [test for test in vars(program.tests) if test.startswith("test_")]}
        for name, program in PROGRAMS.items()
    ]


async def run_test(program_name: str, test_name: str, defect: str = "") -> dict[str, Any]:
    """Times a test from the program's start to the terminal's close. Creating its files is not counted."""
    program, failure, has_started = PROGRAMS[program_name], "", False
    options = {"cols": COLUMN_COUNT, "rows": ROW_COUNT} | ({"timeouts": {"text": DEFECT_TIMEOUT_MS}} if defect else {})
    with create_fixture(program, defect) as (directory, environment):
        start = time.perf_counter()
        try:
            async with terminal(program=program.argv, cwd=str(directory), env=environment, **options) as app:
                await app.get_by_text(program.ready_text).expect(timeout=STARTUP_TIMEOUT_SECONDS * 1000)
                has_started = True
                await getattr(program.tests(), test_name)(app, directory)
        except (TuiTestError, AssertionError) as error:
            if defect and not has_started:
                raise  # this failure is not a detection of the defect
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.name == test_name]
            failure = f"{f'tests.py:{lines[0]}' if lines else 'start or close'}: {error}"
        seconds = time.perf_counter() - start
    return {"program": program_name, "test": test_name, "defect": defect, "seconds": seconds, "failure": failure}


async def run_defect_tests(program_name: str) -> list[dict[str, Any]]:
    """Runs them concurrently, because a test that detects its defect mostly waits for a timeout."""
    pairs = zip(PROGRAMS[program_name].defect_tests, DEFECT_DELAYS, strict=True)
    return await asyncio.gather(*(run_test(program_name, test, defect) for test, defect in pairs))


async def measure_startup(program_name: str) -> float:
    """Returns the seconds until the program prints its ready_text on a pseudo-terminal with no engine."""
    program = PROGRAMS[program_name]
    with create_fixture(program) as (directory, environment):
        controller, device = pty.openpty()
        termios.tcsetwinsize(device, (ROW_COUNT, COLUMN_COUNT))
        start, output = time.perf_counter(), b""
        child = subprocess.Popen(
            program.argv,
            cwd=directory,
            env=os.environ | environment | {"TERM": "xterm-256color"},
            preexec_fn=lambda: os.login_tty(device),
        )
        try:
            while program.ready_text.encode() not in output:
                if not select.select([controller], [], [], STARTUP_TIMEOUT_SECONDS)[0]:
                    raise TimeoutError(f"{program_name} did not print {program.ready_text!r}")
                chunk = os.read(controller, 1 << 16)
                output += chunk
                if b"\x1b[c" in chunk:  # programs wait for the reply to this query for device attributes
                    os.write(controller, b"\x1b[?62c")
            return time.perf_counter() - start
        finally:
            child.kill()
            child.wait()
            os.close(controller)
            os.close(device)


async def main() -> None:
    functions = {function.__name__: function for function in (list_programs, run_test, run_defect_tests, measure_startup)}
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(await functions[name](*arguments)), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
