"""Finds a program's defects with generated input, as `tui-test explore` does."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, fields

from ._binary import find_binary
from .errors import InternalError, UsageError

type _Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Finding:
    """A defect. `test` is the content of `file`, a test that fails because of it."""

    kind: str
    summary: str
    file: str
    test: str


@dataclass(frozen=True)
class Exploration:
    """`unconfirmed` lists defects that were seen, but that no replay reproduced."""

    findings: list[Finding]
    unconfirmed: list[str]
    seed: int
    step_count: int
    screen_count: int
    run_count: int
    duration_ms: float
    report_html: str


def explore(
    *command: _Path,
    from_test: _Path | None = None,
    seed: int | None = None,
    duration: int | None = None,
    max_steps: int | None = None,
    max_findings: int | None = None,
    workers: int | None = None,
    hang_timeout: int | None = None,
    output: _Path | None = None,
    copy: Sequence[_Path] = (),
    exclude_keys: Sequence[str] = (),
    never: Sequence[str] = (),
    always: Sequence[str] = (),
    ignore: Sequence[str] = (),
    sandbox: bool = True,
) -> Exploration:
    """Blocks until the findings are shrunk. Durations are in milliseconds. A finding raises nothing."""
    options = {
        "from": from_test, "seed": seed, "duration": duration, "max-steps": max_steps, "workers": workers,
        "max-findings": max_findings, "hang-timeout": hang_timeout, "output": output,
    }  # fmt: skip
    repeated = {"copy": copy, "exclude-key": exclude_keys, "never": never, "always": always, "ignore": ignore}
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    for name, values in repeated.items():
        flags += [f"--{name}={value}" for value in ([values] if isinstance(values, str) else values)]
    if not sandbox:
        flags.append("--no-sandbox")
    process = subprocess.run(
        [find_binary(), "explore", "--json", *flags, "--", *command], capture_output=True, encoding="utf-8", check=False
    )
    reply = json.loads(process.stdout or "{}")
    if "data" not in reply:
        error_type = UsageError if process.returncode == UsageError.exit_code else InternalError
        raise error_type(reply.get("message") or process.stderr.strip())
    values_by_name = {field.name: reply["data"][field.name] for field in fields(Exploration)}
    values_by_name["findings"] = [Finding(**finding) for finding in values_by_name["findings"]]
    return Exploration(**values_by_name)
