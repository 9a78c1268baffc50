"""Times work on the original's engine, in process. See harness.Driver."""

import asyncio
import json
import sys
import time

from tui_test import TuiTest

LONG_TIMEOUT_MS = 600_000
term = TuiTest("kept")


async def workflow():
    fresh = TuiTest("fresh")
    await fresh.open()
    await fresh.submit("echo hello")
    await fresh.wait_command()
    await fresh.get_by_text("hello").expect()
    await fresh.expect_exit_code(0)
    await fresh.close()


async def reopen():
    await term.open(restart=True)


async def command(line):
    await term.submit(line)
    await term.wait_command(timeout=LONG_TIMEOUT_MS)


async def search(text):
    await term.get_by_text(text, full=True).locations()


async def main():
    for line in sys.stdin:
        name, *args = json.loads(line)
        start = time.perf_counter()
        await globals()[name](*args)
        print(time.perf_counter() - start, flush=True)


asyncio.run(main())
