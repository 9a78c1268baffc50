"""Locators that query the semantic tree, on a Textual program with Termwright's probe."""

from pathlib import Path

from tui_test.sync import TuiTest

TOOLS = Path(__file__).parents[3] / ".cache/tools/bin"


def test_a_form_by_role():
    terminal = TuiTest.ephemeral()
    terminal.run(str(TOOLS / "termwright-probe"), str(TOOLS / "textual-form"))
    send = next(node for node in terminal.tree(timeout=60_000) if node["name"] == "Send")
    terminal.get_by_role("application").get_by_role("textbox", name="user").fill("ada")
    terminal.get_by_role("checkbox").check()
    terminal.get_by_ref(send["ref"]).click()
    terminal.get_by_test_id("sent").get_by_text("ada, 0 characters, remember=True").expect()
    terminal.get_by_role("checkbox", state=["checked"]).uncheck()
    assert "unchecked" in terminal.get_by_role("checkbox").location().node["states"]
    terminal.press("Ctrl+Q")  # after SIGHUP, the probe would leave its temporary directory
    terminal.wait_exit()
