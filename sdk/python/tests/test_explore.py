from pathlib import Path

import pytest

from tui_test import UsageError, explore

PROGRAM = "echo 'x explode'; while read -r line; do case $line in *x*) echo BOOM;; esac; done"


def test_explore_returns_a_shrunk_test():
    result = explore("sh", "-c", PROGRAM, never="BOOM", seed=1, max_steps=150, workers=1)
    [finding] = result.findings
    assert finding.kind == "never"
    assert finding.test == Path(finding.file).read_text()
    assert finding.test.endswith("expect text --not BOOM\n")


def test_explore_needs_a_program():
    with pytest.raises(UsageError, match="either a program"):
        explore()
