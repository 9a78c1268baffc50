"""Times steps through whichever tui_test is installed. See contenders.go."""

import asyncio
import json
import sys
import time
from pathlib import Path

from tui_test import TuiTest

terminal = TuiTest(sys.argv[2])
START_OPTIONS = {"restart": True, "profile": {"scrollback": int(sys.argv[1])}}

STEPS = {
    "open --restart --shell bash --cols {} --rows {}": lambda cols, rows: terminal.open(
        shell="bash", cols=cols, rows=rows, **START_OPTIONS
    ),
    "run --restart sh -c {}": lambda line: terminal.run("sh", "-c", line, **START_OPTIONS),
    "restart": terminal.restart,
    "close": terminal.close,
    "text": terminal.text,
    "text --full": lambda: terminal.text(full=True),
    "state": terminal.state,
    "cells 0 0 {} {}": lambda w, h: terminal.cells(0, 0, w, h),
    "get command": terminal.get_command,
    "get output": terminal.get_output,
    "get exit-code": terminal.get_exit_code,
    "get cwd": terminal.get_cwd,
    "get cursor": terminal.get_cursor,
    "get size": terminal.get_size,
    "get viewport": terminal.get_viewport,
    "get title": terminal.get_title,
    "get clipboard": terminal.get_clipboard,
    "get bells": terminal.get_bell_count,
    "get bell-events": terminal.get_bell_events,
    "find text {}": lambda text: terminal.get_by_text(text).locations(),
    "find text --regex {}": lambda text: terminal.get_by_text(text, regex=True).locations(),
    "find text --full {}": lambda text: terminal.get_by_text(text, full=True).locations(),
    "count {}": lambda text: terminal.get_by_text(text).count(),
    "highlight text {}": lambda text: terminal.get_by_text(text).highlight(),
    "expect text {}": lambda text: terminal.get_by_text(text).expect(),
    "expect text --not {}": lambda text: terminal.get_by_text(text).expect(not_=True),
    "expect output {}": terminal.expect_output,
    "expect exit-code 0": lambda: terminal.expect_exit_code(0),
    "expect snapshot screen -u": lambda: terminal.expect_snapshot("screen", update=True),
    "expect snapshot screen": lambda: terminal.expect_snapshot("screen"),
    "expect title {}": terminal.expect_title,
    "expect bell 1": lambda: terminal.expect_bell_count(1),
    "wait text {}": lambda text: terminal.get_by_text(text).wait(),
    "wait title {}": terminal.wait_title,
    "wait command": terminal.wait_command,
    "wait idle": terminal.wait_idle,
    "wait ready": terminal.wait_ready,
    "wait exit": terminal.wait_exit,
    "wait clipboard {}": terminal.wait_clipboard,
    "screenshot {}": terminal.screenshot,
    "record start {}": terminal.start_recording,
    "record stop": terminal.stop_recording,
    "scroll up 5": lambda: terminal.scroll(5),
    "scroll down 5": lambda: terminal.scroll(-5),
    "resize {} {}": terminal.resize,
    "submit {}": terminal.submit,
    "signal INT": lambda: terminal.signal("INT"),
    "kill": terminal.kill,
    "type {}": terminal.type,
    "write {}": terminal.write,
    "paste --file {}": lambda path: getattr(terminal, "paste", terminal.write)(
        Path(path).read_text()
    ),  # the original has only write
    "key press {}": terminal.press,
    "key down {}": terminal.keyboard.down,
    "key repeat {}": terminal.keyboard.repeat,
    "key up {}": terminal.keyboard.up,
    "mouse click 1 1": lambda: terminal.mouse.click(1, 1),
    "mouse move 2 2": lambda: terminal.mouse.move(2, 2),
    "mouse down 1 1": lambda: terminal.mouse.down(1, 1),
    "mouse up 1 1": lambda: terminal.mouse.up(1, 1),
    "mouse drag 1 1 5 1": lambda: terminal.mouse.drag(1, 1, 5, 1),
    "mouse scroll up": lambda: terminal.mouse.scroll("up"),
    "click text {}": lambda text: terminal.get_by_text(text).click(),
}

if sys.argv[2] == "ours":
    STEPS |= {
        "run --restart termwright-probe textual-form": lambda: terminal.run(
            "termwright-probe", "textual-form", **START_OPTIONS
        ),
        "text --styles": lambda: terminal.text(styles=True),
        "get output --tail 10": lambda: terminal.get_output(tail=10),
        "read": terminal.read,
        "packed-screen": terminal.packed_screen,
        "get modes": terminal.get_modes,
        "get colors": terminal.get_colors,
        "get panes": terminal.get_panes,
        "expect pane {}": terminal.expect_pane,
        "expect text {} --pane {}": lambda text, pane: terminal.get_by_text(text, pane=pane).expect(),
        "expect lines --line -2 {}": lambda text: terminal.expect_lines([text], line=-2),
        "expect file {} --contains {}": lambda path, text: terminal.expect_file(path, contains=text),
        "expect progress 50": lambda: terminal.expect_progress(50),
        "color-scheme dark": lambda: terminal.set_color_scheme("dark"),
        "record pause": terminal.pause_recording,
        "record resume": terminal.resume_recording,
        "trace finish passed": terminal.finish_trace,
        "interrupt": terminal.interrupt,
        "tree": terminal.tree,
        "tree --timeout 30000": lambda: terminal.tree(timeout=30000),
        "expect mode wraparound": lambda: terminal.expect_mode("wraparound"),
        "expect cursor --x 2 --y {}": lambda y: terminal.expect_cursor(x=2, y=y),
        "expect colors --palette 16=#000000": lambda: terminal.expect_colors(palette={16: "#000000"}),
        "expect clean": terminal.expect_clean,
        "wait input": terminal.wait_input,
        "wait bell": terminal.wait_bell,  # the original's misses a bell that has already rung
        "mark here": lambda: terminal.mark("here"),
        "trace save {}": terminal.save_trace,
        "exec {}": terminal.exec,
        "paste {}": terminal.paste,
        "focus in": terminal.focus,
        "fill {} --role textbox --name user": lambda text: terminal.get_by_role("textbox", name="user").fill(text),
        "check --role checkbox": lambda: terminal.get_by_role("checkbox").check(),
        "uncheck --role checkbox": lambda: terminal.get_by_role("checkbox").uncheck(),
    }


async def measure_mean_seconds(steps, repeats):
    if any(step["line"] not in STEPS for step in steps):
        return 0
    start = time.perf_counter()
    for step in steps * repeats:
        await STEPS[step["line"]](*step["args"])
    return (time.perf_counter() - start) / repeats


async def main():
    for line in sys.stdin:
        print(await measure_mean_seconds(*json.loads(line)[1:]), flush=True)
    await terminal.close()


asyncio.run(main())
