"""Each method's arguments reach the engine, and its result comes back in the documented shape."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tui_test import (
    Cell,
    Colors,
    ExpectationError,
    FailureArtifactStatus,
    FailureReason,
    NoSessionError,
    Profile,
    TextStyle,
    Timeouts,
    TraceOptions,
    UsageError,
    unique_session,
)
from tui_test.sync import TuiTest, get_recording, sessions, testing

DOCUMENTATION = "".join((Path(__file__).parents[3] / page).read_text("utf-8") for page in ("docs/python.md", "README.md"))
EXAMPLES = re.findall(r"```python\n(.*?)```", DOCUMENTATION, re.DOTALL)


def start_with_output(output, **options):
    """Returns a terminal whose program has printed output, and echoes its input."""
    terminal = TuiTest.ephemeral(**options)
    terminal.run("sh", "-c", f"stty raw -echo; printf '{output}$'; cat -v", cols=200)
    terminal.get_by_text("$").wait()
    return terminal


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_documentation_examples(example):
    Path("test_example.py").write_text(example)
    runner = ["-m", "pytest", "-p", "tui_test.pytest_plugin"] if "def test_" in example else []
    subprocess.run([sys.executable, *runner, "test_example.py"], check=True)


def test_open_uses_its_options_and_the_current_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("LATE", "set")
    monkeypatch.setenv("GONE", "set")
    (tmp_path / "sub").mkdir()
    terminal = TuiTest.ephemeral(profile=Profile(colors=Colors(background="#102030")), timeouts={"text": 1})
    opened = terminal.open(
        shell="bash", cwd=Path("sub"), env=[("N", 3)], unset_env=["GONE"], redact=["hunter2"], timeouts=Timeouts(idle=7)
    )
    assert opened["ready"] and sessions() == [terminal.session]
    assert terminal.exec("echo $LATE $N x$GONE").output == "set 3 x"
    assert "hunter2" not in terminal.exec("echo hunter2").output
    assert Path(terminal.get_cwd()) == (tmp_path / "sub").resolve()
    state = terminal.state()
    assert (state.colors["background"], state.timeouts.idle, state.timeouts.text) == ("#102030", 7, 5000)
    with pytest.raises(ExpectationError, match="after 1ms"):
        terminal.get_by_text("absent").wait()
    assert terminal.restart(graceful_timeout=0)["shell_pid"] != opened["shell_pid"]


def test_keys_and_the_mouse():
    terminal = start_with_output(r"\033[?1003;1006;1004hOK")
    terminal.keyboard.down("a")
    terminal.keyboard.repeat("a")
    terminal.keyboard.up("a")
    terminal.write(b"\xff")
    terminal.focus("out")
    terminal.mouse.click(1, 2, button="right", ctrl=True)
    terminal.mouse.click(on_text="OK", button=1)
    terminal.mouse.move(4, 4)
    terminal.mouse.down(5, 5)
    terminal.mouse.up(5, 5)
    terminal.mouse.scroll("up", amount=1)
    terminal.mouse.drag(0, 0, 1, 0)
    terminal.get_by_text("OK").click(alt=True)
    for sent in ["aaM-^?^[[O", "<18;2;3M", "<1;", "<35;5;5M", "<0;6;6M", "<0;6;6m", "<64;1;1M", "<32;2;1M", "<8;"]:
        terminal.expect_stream(sent)
    terminal.signal("sigterm")
    terminal.expect_exit_code(143)


def test_the_terminals_state():
    terminal = start_with_output(r"\033]2;Title\007\007\033]52;c;Y29weQ==\007\033]4;1;#010203\007\033[?25l\033[38;5;9m世\033[m")
    assert (terminal.get_title(), terminal.get_clipboard(), terminal.get_bell_count()) == ("Title", "copy", 1)
    assert [event.sequence for event in terminal.get_bell_events()] == [1]
    assert terminal.get_cursor() == {"x": 3, "y": 0} and terminal.get_cursor()["visible"] is False
    assert terminal.state().colors["palette"] == {1: "#010203"}
    assert terminal.cells(0, 0, 200, 30) == [Cell(**cell) for cell in terminal.call("cells", w=200, h=30)["cells"]]
    assert terminal.get_by_style(TextStyle(foreground=9)).location().text == "世"
    terminal.wait_bell()
    terminal.wait_title("other", not_=True)
    terminal.wait_clipboard(re.compile("COPY", re.IGNORECASE))
    terminal.expect_bell_count(1)
    terminal.expect_mode("cursor_visible", False)
    terminal.expect_cursor(x=3, visible=False)
    terminal.expect_colors(palette={1: "#010203"})
    terminal.expect_progress(state="none")
    terminal.set_color_scheme("light")
    terminal.expect_colors(background="#ffffff")
    terminal.kill()
    terminal.wait_exit()


def test_history(shell):
    assert shell.exec("seq 100", tail=2).output == "99\n100"
    shell.wait_ready()
    assert shell.get_command() == "seq 100"
    assert shell.text(full=True).startswith("> seq 100\n1\n")
    assert shell.get_by_text("^1$", regex=True, full=True).count() == 1
    for move, offset in [(lambda: shell.scroll(5), 5), (lambda: shell.scroll(-2), 3), (shell.scroll_to_bottom, 0)]:
        move()
        assert shell.get_viewport()["offset"] == offset
    shell.scroll_to_top()
    assert shell.text(region=(0, 1, 5, 2)) == "1\n2"
    shell.submit("echo fresh")
    shell.wait_command()
    assert shell.read(grep="^fresh") == shell.get_output(grep=re.compile("^FRESH", re.I)) == "fresh"
    assert shell.exec("seq 20", grep=re.compile("^7")).output == "7"


def test_composed_locators():
    terminal = start_with_output(r"ab \033]8;;http://x\007cd\033]8;;\007 \033[1mef\033[m ")
    words, link, bold = terminal.get_by_text(re.compile("[a-z]+")), terminal.get_by_link("http://x"), TextStyle(bold=True)

    def get_texts(locator):
        return [match.location().text for match in locator.all()]

    assert get_texts(words) == ["ab", "cd", "ef"]
    assert get_texts(words.last()) == get_texts(words.and_(terminal.get_by_style(bold))) == ["ef"]
    assert get_texts(words.get_by_link("http://x")) == get_texts(words.filter(has=link)) == ["cd"]
    assert get_texts(words.filter(has_not=link).first()) == ["ab"]
    assert get_texts(words.nth(0).any().unique().nth(1)) == ["cd"]
    words.highlight()


def test_a_locator_has_no_truth_value():
    terminal = start_with_output("here")
    with pytest.raises(TypeError, match="call expect"):
        assert terminal.get_by_text("absent")
    assert terminal.get_by_text("here").wait()


def test_none_is_rejected_as_text():
    terminal = start_with_output("here")
    here = terminal.get_by_text("here")
    for method in (terminal.type, terminal.paste, terminal.write, terminal.exec, here.fill, here.get_by_text, here.get_by_link):
        with pytest.raises(UsageError, match="expected text, got NoneType"):
            method(None)


def test_error_hints_use_library_names():
    ambiguous = start_with_output("a a").get_by_text("a")
    with pytest.raises(ExpectationError, match="pick one with first, last or nth"):
        ambiguous.click(timeout=0)
    with pytest.raises(UsageError, match=r"timeout: expected a whole number, got number 0.5 \(milliseconds"):
        ambiguous.expect(timeout=0.5)
    with pytest.raises(UsageError, match="each argument separately"):
        TuiTest().run("python app.py")


def test_snapshot_masks_and_the_update_variable(monkeypatch):
    terminal = start_with_output("took 12ms")
    with pytest.raises(ExpectationError, match="TUI_TEST_UPDATE=1"):
        terminal.expect_snapshot("timed")
    monkeypatch.setenv("TUI_TEST_UPDATE", "1")
    assert terminal.expect_snapshot("timed", mask=r"\d+ms") == "written"
    monkeypatch.delenv("TUI_TEST_UPDATE")
    assert start_with_output("took 34ms").expect_snapshot("timed", mask=[re.compile(r"\d+ms")]) == "passed"
    terminal.wait_idle(mask="ms")


def test_screenshots_and_recordings(shell):
    shell.start_recording(Path("run.cast"), speed=2.0)
    shell.exec("echo recorded")
    shell.mark("done")
    assert "recorded" in Path(shell.stop_recording()).read_text()
    assert "recorded" in Path(shell.screenshot("screen.svg", zoom=2, transparent=True)).read_text()
    assert shell.screenshot() == shell.text()
    assert Path(shell.save_trace("run.tuitrace")["trace"]).is_file()
    shell.close()
    assert "recorded" in get_recording(shell.session)
    with pytest.raises(NoSessionError):
        get_recording("never-opened")


def test_a_failure_has_details_and_artifacts():
    terminal = start_with_output("one one ", artifacts={"dir": "failures"})
    with pytest.raises(ExpectationError, match=r"^locator\.expect: ") as caught:
        terminal.get_by_text("one").unique().expect(timeout=0)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.exit_code, error.details.operation) == (1, "locator.expect")
    assert error.details.reason is FailureReason.LOCATOR_AMBIGUOUS
    assert [location.column for location in error.details.locator.locations] == [0, 4]
    assert error.artifact.status is FailureArtifactStatus.WRITTEN
    assert json.loads(Path(error.artifact.manifest).read_text())
    assert "one one" in error.terminal.text and Path(error.terminal.screenshot).is_file()


def test_a_block_that_raises_keeps_its_trace():
    with testing.terminal(program=["cat"], trace=TraceOptions("on-failure", "passed")):
        pass
    with pytest.raises(KeyError), testing.terminal(program=["cat"], trace=TraceOptions("on-failure", "failed")):
        raise KeyError
    assert [path.parts[0] for path in Path().glob("*/trace-*")] == ["failed"]
    assert (sessions(), testing.tracked_count()) == ([], 0)


def test_terminal_defaults():
    testing.set_terminal_defaults(cols=33, rows=9, shell="bash")
    try:
        terminal = testing.create_terminal(rows=4, prefix="a/b", program=["cat"])
    finally:
        testing.reset_terminal_defaults()
    assert terminal.get_size() == {"cols": 33, "rows": 4} and terminal.session.startswith("a-b-")
    testing.close_all_tracked()
    assert sessions() == []
    assert len(unique_session("x" * 99)) == 64
    assert testing.terminal_snapshot(" a \n\nb\t\n \n") == " a\n\nb"


@pytest.mark.parametrize(
    ("invalid_call", "error"),
    [
        (lambda t: TuiTest(timeouts={"txet": 1}), ValueError),
        (lambda t: TuiTest(artifacts={"on_failure": "all"}), ValueError),
        (lambda t: t.open(colls=1), TypeError),
        (lambda t: t.open(cols=0), UsageError),
        (lambda t: testing.create_terminal(colls=1), TypeError),
        (lambda t: t.get_by_style(TextStyle()), ValueError),
        (lambda t: t.get_by_text("a").nth(-1), ValueError),
        (lambda t: t.get_by_text("a").filter(), ValueError),
        (lambda t: t.get_by_text("a").or_(TuiTest().get_by_text("b")), ValueError),
        (lambda t: t.get_by_text("a").wait(state="gone"), ValueError),
        (lambda t: t.screenshot(zoom=2), ValueError),
        (lambda t: t.mouse.click(cntrl=True), UsageError),
        (lambda t: t.expect_exit_code(None), TypeError),
        (lambda t: t.wait_idle(timeout=float("nan")), ValueError),
        (lambda t: t.write("x" * (32 << 20)), UsageError),
    ],
)
def test_invalid_calls_are_rejected_and_the_session_stays_open(shell, invalid_call, error):
    with pytest.raises(error):
        invalid_call(shell)
    assert shell.exec("echo alive").output == "alive"
