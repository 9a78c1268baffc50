import os
import subprocess
from pathlib import Path

from tui_test._binary import find_binary

RECORD_SCRIPT = Path(__file__).parents[3] / "testprograms/todo/record.sh"


def test_a_saved_test_passes_until_the_program_is_broken(pytester, monkeypatch):
    monkeypatch.chdir(pytester.mkdir("app"))  # pytester's directory is the home, which save does not copy
    subprocess.run(["sh", RECORD_SCRIPT, "test_todo.py"], check=True, env={**os.environ, "TUI_TEST_BIN": find_binary()})
    assert 'term.get_by_text("Enter an item", pane="Tasks").expect()' in Path("test_todo.py").read_text("utf-8")
    pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin").assert_outcomes(passed=1)

    program = Path("todo.sh")
    program.write_text(program.read_text().replace('"$item"', "lost"))
    result = pytester.runpytest_subprocess("-p", "tui_test.pytest_plugin")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(['>*term.expect_file("todo.txt", snapshot=*'])
