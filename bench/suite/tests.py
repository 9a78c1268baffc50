"""The suite. It uses only the API that both engines document, and does not know which one runs it.

Each test gets a terminal in which its program has drawn the first screen, and the program's working directory.
"""

from pathlib import Path

from tui_test import TuiTest


class EditorTests:
    async def test_edit_and_save(self, app: TuiTest, directory: Path) -> None:
        await app.press("o")
        await app.get_by_text("-- INSERT --").expect()
        await app.type("a new line of text")
        await app.press("Escape")
        await app.get_by_text("-- INSERT --").expect(not_=True)
        await app.type(":w")
        await app.press("Enter")
        await app.get_by_text("written").expect()
        await app.get_by_text("Error").expect(not_=True)
        assert "a new line of text" in (directory / "notes.txt").read_text()

    async def test_search(self, app: TuiTest, directory: Path) -> None:
        await app.submit("/line 150")
        await app.get_by_text("line 150 of the notes").expect()

    async def test_substitute_and_undo(self, app: TuiTest, directory: Path) -> None:
        await app.submit(":1,5s/notes/draft/")
        await app.get_by_text("line 005 of the draft").expect()
        await app.press("u")
        await app.get_by_text("line 005 of the notes").expect()

    async def test_yank_keeps_the_line(self, app: TuiTest, directory: Path) -> None:
        await app.press("y", "y")
        await app.get_by_text("line 001 of the notes").expect()

    async def test_quit_with_unsaved_changes(self, app: TuiTest, directory: Path) -> None:
        await app.press("d", "d")
        await app.get_by_text("line 001").expect(not_=True)
        await app.submit(":q")
        await app.get_by_text("E37: No write since last change").expect()
        await app.submit(":q!")
        await app.wait_exit()
        assert "line 001" in (directory / "notes.txt").read_text()


class FzfTests:
    async def test_filter_and_accept(self, app: TuiTest, directory: Path) -> None:
        await app.type("file-27")
        await app.get_by_text(" 1/40").expect()
        await app.press("Enter")
        await app.wait_exit()
        await app.get_by_text("file-27.txt").expect()

    async def test_clear_the_query(self, app: TuiTest, directory: Path) -> None:
        await app.type("missing")
        await app.get_by_text(" 0/40").expect()
        await app.press("Ctrl+U")
        await app.get_by_text("40/40").expect()

    async def test_preview(self, app: TuiTest, directory: Path) -> None:
        await app.press("Up")
        await app.get_by_text("contents of file 01").expect()
        await app.get_by_text("Error").expect(not_=True)

    async def test_select_several(self, app: TuiTest, directory: Path) -> None:
        await app.press("Shift+Tab", "Shift+Tab", "Shift+Tab")
        await app.get_by_text("40/40 (3)").expect()

    async def test_moving_keeps_the_selection(self, app: TuiTest, directory: Path) -> None:
        await app.press("Tab")
        await app.get_by_text("40/40 (1)").expect()
        await app.press("PageUp")
        await app.get_by_text("40/40 (1)").expect()


class LazygitTests:
    async def test_stage(self, app: TuiTest, directory: Path) -> None:
        await app.press("Space")
        await app.get_by_text("M  notes.txt").expect()
        await app.get_by_text("Error").expect(not_=True)

    async def test_unstage_keeps_the_change(self, app: TuiTest, directory: Path) -> None:
        await app.press("Space")
        await app.get_by_text("Staged changes").expect()
        await app.press("Space")
        await app.get_by_text("+second line").expect()

    async def test_commit(self, app: TuiTest, directory: Path) -> None:
        await app.press("Space")
        await app.get_by_text("Staged changes").expect()
        await app.press("c")
        await app.get_by_text("Commit summary").expect()
        await app.type("Add a line")
        await app.press("Enter")
        await app.get_by_text("No changed files").expect()
        await app.get_by_text("1 of 2").expect()

    async def test_create_a_branch(self, app: TuiTest, directory: Path) -> None:
        await app.press("3", "n")
        await app.get_by_text("New branch name").expect()
        await app.type("feature")
        await app.press("Enter")
        await app.get_by_text("* feature").expect()

    async def test_help_and_quit(self, app: TuiTest, directory: Path) -> None:
        await app.press("?")
        await app.get_by_text("Copy path to clipboard").expect()
        await app.press("Escape")
        await app.get_by_text("Copy path to clipboard").expect(not_=True)
        await app.press("q")
        await app.wait_exit()


class TodoTests:
    async def test_add(self, app: TuiTest, directory: Path) -> None:
        await app.press("a")
        await app.get_by_text("New task:").expect()
        await app.type("Water the plants")
        await app.get_by_text("Water the plants").expect()
        await app.press("Enter")
        await app.get_by_text("[ ] Water the plants").expect()

    async def test_complete(self, app: TuiTest, directory: Path) -> None:
        await app.press("Down")
        await app.get_by_text("Task 2 of 3").expect()
        await app.press("Space")
        await app.get_by_text("[x] Call Ada").expect()

    async def test_save(self, app: TuiTest, directory: Path) -> None:
        await app.press("s")
        await app.get_by_text("Saved 3 tasks").expect()
        await app.get_by_text("Error").expect(not_=True)
        assert "Pay rent" in (directory / "todo.txt").read_text()

    async def test_cancel_a_deletion(self, app: TuiTest, directory: Path) -> None:
        await app.press("d")
        await app.get_by_text("Delete this task?").expect()
        await app.press("n")
        await app.get_by_text("Delete this task?").expect(not_=True)
        await app.get_by_text("Buy milk").expect()

    async def test_delete_and_quit(self, app: TuiTest, directory: Path) -> None:
        await app.press("d")
        await app.get_by_text("Delete this task?").expect()
        await app.press("y")
        await app.get_by_text("Delete this task?").expect(not_=True)
        await app.get_by_text("Buy milk").expect(not_=True)
        await app.press("q")
        await app.wait_exit()
