"""Runs small shell tests on the original's engine, two at a time. See harness.Driver."""

import asyncio
import json
import sys
import time

from tui_test import TuiTest


async def run_test(number, semaphore):
    async with semaphore, TuiTest(f"test-{number}") as term:
        await term.open()
        await term.submit(f"echo $(({number} + 1000))")
        await term.wait_command()
        await term.get_by_text(str(number + 1000)).expect()
        await term.expect_exit_code(0)


async def main():
    for line in sys.stdin:
        _, count = json.loads(line)
        start, semaphore = time.perf_counter(), asyncio.Semaphore(2)
        results = await asyncio.gather(*(run_test(number, semaphore) for number in range(count)), return_exceptions=True)
        print(time.perf_counter() - start, flush=True)
        if failures := [result for result in results if result]:
            print(f"the original failed {len(failures)} of {count}, such as: {failures[0]}", file=sys.stderr)


asyncio.run(main())
