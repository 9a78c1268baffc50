"""The methods and options that programs for Microsoft's tui-test 0.1.2 use."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tui_test import (
    AutomaticRecording,
    ExecutionContext,
    ExpectationError,
    InternalError,
    PaddingSides,
    RecordingCursorStyle,
    RenderStyle,
    TextAnchor,
    TextScope,
    TextStyle,
    TraceOptions,
    UsageError,
    WindowStyle,
)
from tui_test.sync import TuiTest, get_recording, testing


def start_with_output(output, **options):
    terminal = TuiTest.ephemeral(**options)
    terminal.run("sh", "-c", f"printf '{output}$'; exec cat", cols=12, rows=3)
    terminal.get_by_text("$").expect()
    return terminal


def test_screen_modes_and_colors():
    terminal = start_with_output(r"\033]4;1;#010203\007\033[4h世\n")
    utf8, cols, rows = terminal.packed_screen()
    assert (bytes(utf8).decode().split("\n"), cols, rows) == (["世" + " " * 10, "$".ljust(12), " " * 12], 12, 3)
    assert terminal.get_modes()["insert"] is True
    assert terminal.get_colors()["palette"] == {1: "#010203"}
    terminal.expect_snapshot("screen", update=True, cwd=Path("other"))
    assert Path("other/__snapshots__/screen.snap").exists()


def test_locator_styles_parents_and_anchors():
    terminal = start_with_output(r"a ok\nb \033[1mok\033[m\n")
    ok, second_label = terminal.get_by_text("ok"), terminal.get_by_text("b")
    assert ok.first().with_style(TextStyle(italic=True)).with_style(TextStyle(bold=True)).location().start.row == 1
    assert ok.relative_to(second_label, "before").location().start.row == 0
    assert [match.start.row for match in ok.highlight_matches()] == [0, 1]
    assert terminal.get_by_text("ok", scope=TextScope(after=TextAnchor("o.", True, 0))).location().start.row == 1
    assert terminal.get_by_text("ok", scope=TextScope(before=TextAnchor("b"))).location().start.row == 0
    with pytest.raises(ValueError, match="same TuiTest"):
        ok.relative_to(TuiTest.ephemeral().get_by_text("b"))
    with pytest.raises(UsageError, match="composition nodes"):
        ok.filter(has=ok).relative_to(second_label)


@pytest.mark.parametrize("method", ["interrupt", "close"])
def test_a_pending_wait_is_cancelled(method):
    terminal = start_with_output("")
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(terminal.get_by_text("x").expect, for_=60_000, timeout=60_000)
        terminal.type("x")
        terminal.wait_idle()
        getattr(terminal, method)()
        with pytest.raises(ExpectationError, match="cancelled"):
            pending.result()
    terminal.interrupt()


def test_python_matches_a_compiled_clipboard_pattern():
    terminal = start_with_output(r"\033]52;c;YWFi\007")  # "aab"
    terminal.wait_clipboard(re.compile(r"(a)\1(?=b)"))
    with pytest.raises(ExpectationError, match="does not match"):
        terminal.wait_clipboard(re.compile(r"(b)\1"), timeout=20)


def test_pause_and_resume():
    terminal = start_with_output("")
    terminal.start_recording("video.gif")
    terminal.pause_recording()
    with pytest.raises(UsageError):
        terminal.pause_recording()
    terminal.resume_recording()
    assert Path(terminal.stop_recording()).read_bytes().startswith(b"GIF8")


def test_a_style_is_copied_and_replaced_whole():
    style = RenderStyle(canvas_padding=0, window=WindowStyle(background="#123456"), cursor=RecordingCursorStyle(blink=False))
    terminal = TuiTest.ephemeral(style=style)
    style.window.background = "#000000"

    def render():
        return Path(terminal.screenshot("screen.svg")).read_text()

    terminal.run("cat", style=RenderStyle(canvas_background="#abcdef", content_padding=PaddingSides(top=1)))
    terminal.restart(graceful_timeout=0)
    assert "#abcdef" in render()
    assert "#123456" not in render()
    terminal.run("cat", restart=True)
    assert "#123456" in render()


def test_execution_context():
    context = ExecutionContext("login", {"user": "alice"}, {"dir": "failures"}, {}, 0)
    terminal = start_with_output("", context=context, trace=TraceOptions("on", "traces"))
    with pytest.raises(ExpectationError) as raised:
        terminal.get_by_text("absent").expect(timeout=0)
    assert raised.value.details.operation == "login"
    assert json.loads(Path(raised.value.artifact.manifest).read_text())["context"] == {"user": "alice"}
    terminal.close()
    assert not Path("traces").exists()


def test_recording_options_and_finish_trace():
    terminal = start_with_output("", recording=AutomaticRecording("casts", "on-failure", "cast3"))
    terminal.finish_trace(failed=True)
    terminal.close()
    terminal.finish_trace()
    assert [json.loads(path.read_text().splitlines()[0])["version"] for path in Path("casts").rglob("*.cast")] == [3]


def test_a_spawn_that_times_out_leaves_its_recording():
    terminal = TuiTest.ephemeral(trace=TraceOptions("on", "traces"))
    with pytest.raises(ExpectationError):
        terminal.run("cat", wait_ready=True, timeouts={"ready": 20})
    assert '"version"' in get_recording(terminal.session)


def test_an_unwritable_trace_fails_close_unless_the_block_failed():
    Path("file").touch()
    trace = TraceOptions("on", "file/traces")
    with pytest.raises(InternalError, match="trace"), testing.terminal(program=["cat"], trace=trace):
        pass
    with pytest.raises(ZeroDivisionError), testing.terminal(program=["cat"], trace=trace):
        raise ZeroDivisionError


@pytest.mark.parametrize("options", [{"timeouts": {"text": -1}}, {"cols": -1}, {"style": RenderStyle(font_size=0)}])
def test_invalid_options_leave_a_live_session_open(options):
    terminal = start_with_output("")
    with pytest.raises((ValueError, UsageError)):
        testing.create_terminal(session=terminal.session, program=["cat"], **options)
    assert terminal.state().exited is None


def test_get_terminal_defaults():
    testing.set_terminal_defaults(cols=33)
    try:
        testing.get_terminal_defaults().cols = 1
        assert testing.get_terminal_defaults().cols == 33
    finally:
        testing.reset_terminal_defaults()
