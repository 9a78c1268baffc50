"""Times the original's images, as a harness.Driver."""

import asyncio
import json
import sys
import time

from tui_test import TuiTest


async def measure_seconds(step):
    start = time.perf_counter()
    await step
    return time.perf_counter() - start


async def start(terminal, program):
    await terminal.run(*program, restart=True)
    return await measure_seconds(terminal.expect_bell_count(1))


async def screenshot(terminal, path):
    return await measure_seconds(terminal.screenshot(path))


async def record(terminal, path):
    await terminal.start_recording(path)
    await terminal.submit()
    await terminal.expect_bell_count(2, timeout=30000)
    return await measure_seconds(terminal.stop_recording())


async def main():
    benchmarks = {benchmark.__name__: benchmark for benchmark in (start, screenshot, record)}
    async with TuiTest("images") as terminal:
        for line in sys.stdin:
            name, argument = json.loads(line)
            print(await benchmarks[name](terminal, argument), flush=True)


asyncio.run(main())
