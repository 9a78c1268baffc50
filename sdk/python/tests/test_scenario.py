"""Runs the checks that every library shares, through both APIs."""

import asyncio
import dataclasses
import inspect
import json
from pathlib import Path

import pytest

import tui_test
import tui_test.sync

CASES = json.loads((Path(__file__).parents[2] / "scenario.json").read_text(encoding="utf-8"))["cases"]


def run_step(terminal, step):
    target = build_locator(terminal, step.get("on", []))
    return call_method(terminal, target, step)


def build_locator(terminal, chain):
    target = terminal
    for link in chain:
        target = call_method(terminal, target, link)
    return target


def call_method(terminal, target, step):
    def convert_argument(arg):
        if not isinstance(arg, dict):
            return arg
        return build_locator(terminal, arg["locator"]) if "locator" in arg else tui_test.TextStyle(**arg)

    return getattr(target, step["call"])(*map(convert_argument, step.get("args", [])), **step.get("options", {}))


def select_expected_keys(expected, actual):
    """Returns actual with only the keys that expected has, at every depth."""
    if dataclasses.is_dataclass(actual):
        actual = vars(actual)
    if isinstance(expected, dict):
        return {key: select_expected_keys(expected[key], actual[key]) for key in expected}
    if isinstance(expected, list) and len(expected) == len(actual):
        return list(map(select_expected_keys, expected, actual, strict=True))
    return actual


async def run_steps(terminal, steps):
    for step in steps:
        try:
            result = run_step(terminal, step)
            if inspect.isawaitable(result):
                result = await result
        except tui_test.TuiTestError as error:
            assert error.kind == step.get("error_kind"), step
            assert step.get("error_message", "") in error.message
            continue
        assert "error_kind" not in step
        if "expected" in step:
            assert select_expected_keys(step["expected"], result) == step["expected"], step


@pytest.mark.parametrize("api", [tui_test, tui_test.sync], ids=["asyncio", "blocking"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_scenario(api, case):
    asyncio.run(run_steps(api.TuiTest.ephemeral(), case["steps"]))
