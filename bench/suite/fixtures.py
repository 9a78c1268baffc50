"""The programs under test: how each starts, its files, and its defects."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests import EditorTests, FzfTests, LazygitTests, TodoTests

SOURCE_DIRECTORY = Path(__file__).parent / "programs"
TOOLS_DIRECTORY = Path(__file__).parents[2] / ".cache/tools"
TEXTUAL_PYTHON = str(TOOLS_DIRECTORY / "python/bin/python")

# Each defect, with the seconds between the input and its effect.
DEFECT_DELAYS = {
    "late-error": 0.2,  # the action succeeds, and then an error is shown
    "crash": 0.2,  # the program draws its response to the test's last key, and then crashes
    "stale-text": 0.05,  # the action removes text that it should keep, so only the old screen matches
    "ignored-action": 0,  # the action does nothing, and the old screen stays
}

type Environment = dict[str, str]


@dataclass
class Program:
    argv: list[str]
    ready_text: str
    tests: type
    # Writes the program's files in its home and working directories, and returns more variables.
    create_files: Callable[[Path, Path, str], Environment]
    # The tests that should fail, in the order of DEFECT_DELAYS.
    defect_tests: tuple[str, str, str, str]

    def prepare_environment(self, directory: Path, defect: str) -> Environment:
        """Fills the working directory, and creates a home directory beside it. An empty defect means none."""
        home = directory.with_name("home")
        home.mkdir()
        directory.mkdir()
        environment = {"HOME": str(home)} | self.create_files(home, directory, defect)
        if defect:
            environment |= {"DEFECT": defect, "DEFECT_DELAY_SECONDS": str(DEFECT_DELAYS[defect])}
        return environment


def write_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def create_editor_files(home: Path, directory: Path, defect: str) -> Environment:
    write_file(directory / "notes.txt", "".join(f"line {number:03} of the notes\n" for number in range(1, 201)))
    if defect:
        for configuration in (".vim", ".config/nvim"):
            write_file(home / configuration / "plugin/defect.vim", (SOURCE_DIRECTORY / "defect.vim").read_text())
    return {}


FZF_DEFECT_BINDINGS = {
    "late-error": "up:up+change-preview(cat {}; sleep $DEFECT_DELAY_SECONDS; echo Error: truncated file)",
    "crash": "ctrl-u:clear-query+execute-silent[(sleep $DEFECT_DELAY_SECONDS; kill -SEGV $PPID) &]",
    "stale-text": "page-up:execute-silent(sleep $DEFECT_DELAY_SECONDS)+page-up+deselect-all",
    "ignored-action": "btab:ignore",
}


def create_fzf_files(home: Path, directory: Path, defect: str) -> Environment:
    for number in range(40):
        write_file(directory / f"file-{number:02}.txt", f"contents of file {number:02}\n")
    options = f"--bind '{FZF_DEFECT_BINDINGS[defect]}'" if defect else ""
    return {"SHELL": "/bin/sh", "FZF_DEFAULT_COMMAND": "ls", "FZF_DEFAULT_OPTS": options}


def create_repository(home: Path, directory: Path, defect: str) -> Environment:
    write_file(home / ".gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n")
    write_file(
        home / ".config/lazygit/config.yml",
        "disableStartupPopups: true\nupdate: {method: never}\ngit: {autoFetch: false}\ngui: {showRandomTip: false}\n",
    )
    write_file(directory / "notes.txt", "first line\n")
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *arguments], cwd=directory, env=os.environ | {"HOME": str(home)}, check=True)
    write_file(directory / "notes.txt", "first line\nsecond line\n")
    return {"PATH": f"{SOURCE_DIRECTORY}:{os.environ['PATH']}"} if defect else {}


def create_ink_project(home: Path, directory: Path, defect: str) -> Environment:
    shutil.copy(SOURCE_DIRECTORY / "todo.mjs", directory)
    (directory / "node_modules").symlink_to(TOOLS_DIRECTORY / "ink/node_modules")
    return {"CI": "false"}  # otherwise Ink draws only its last frame in CI


def create_textual_project(home: Path, directory: Path, defect: str) -> Environment:
    shutil.copy(SOURCE_DIRECTORY / "todo.py", directory)
    return {}


EDITOR_DEFECT_TESTS = ("test_edit_and_save", "test_search", "test_yank_keeps_the_line", "test_substitute_and_undo")
TODO_DEFECT_TESTS = ("test_save", "test_complete", "test_cancel_a_deletion", "test_add")

PROGRAMS = {
    "vim": Program(["vim", "-n", "notes.txt"], "line 020", EditorTests, create_editor_files, EDITOR_DEFECT_TESTS),
    "Neovim": Program(["nvim", "-n", "notes.txt"], "line 020", EditorTests, create_editor_files, EDITOR_DEFECT_TESTS),
    "fzf": Program(
        ["fzf", "--multi", "--preview", "cat {}"],
        "contents of file 00",
        FzfTests,
        create_fzf_files,
        ("test_preview", "test_clear_the_query", "test_moving_keeps_the_selection", "test_select_several"),
    ),
    "lazygit": Program(
        [str(TOOLS_DIRECTORY / "apps/bin/lazygit")],
        "+second",
        LazygitTests,
        create_repository,
        ("test_stage", "test_create_a_branch", "test_unstage_keeps_the_change", "test_commit"),
    ),
    "Ink": Program(["node", "todo.mjs"], "Pay rent", TodoTests, create_ink_project, TODO_DEFECT_TESTS),
    "Textual": Program([TEXTUAL_PYTHON, "todo.py"], "Pay rent", TodoTests, create_textual_project, TODO_DEFECT_TESTS),
}
