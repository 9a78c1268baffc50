"""A curses to-do list. An argument names one seeded defect; without it, the program is correct."""

import contextlib
import curses
import os
import signal
import sys
from dataclasses import dataclass, field

DEFECT = sys.argv[1] if len(sys.argv) > 1 else ""
ESCAPE = "\x1b"


@dataclass
class Task:
    title: str
    priority: int = 1
    tags: list[str] = field(default_factory=lambda: ["home"])


def draw_screen(window: curses.window, lines: list[str]) -> None:
    window.erase()
    row_count, column_count = window.getmaxyx()
    for row, line in enumerate(lines[:row_count]):
        with contextlib.suppress(curses.error):
            window.addnstr(row, 0, line, column_count)


def read_text(window: curses.window, prompt: str) -> str | None:
    text = ""
    while True:
        draw_screen(window, [f"{prompt}: {text}", "", "enter accept  esc cancel"])
        key = window.get_wch()
        if key in ("\n", ESCAPE):
            return text if key == "\n" else None
        if key == curses.KEY_BACKSPACE:
            text = text[:-1]
        elif isinstance(key, str) and key.isprintable():
            text += key


def edit_tags(window: curses.window, task: Task) -> None:
    while True:
        draw_screen(window, ["Tags", *task.tags, "", "n new  x remove  o order  esc back"])
        key = window.get_wch()
        if key == ESCAPE:
            return
        if key == "n" and (tag := read_text(window, "Tag")):
            task.tags.append(tag)
        elif key == "x" and task.tags:
            task.tags.pop()
        elif key == "o":
            while DEFECT == "sort-loop" and not task.tags:
                pass
            task.tags.sort()


def show_task(window: curses.window, task: Task) -> None:
    while True:
        bar_width = window.getmaxyx()[1] // 10
        percent = 100 // (bar_width if DEFECT == "narrow-detail" else max(bar_width, 1))
        status = f"Priority {task.priority}, step {percent}%"
        draw_screen(window, [f"Task {task.title}", status, "", "p priority  t tags  esc back"])
        key = window.get_wch()
        if key == ESCAPE:
            return
        if key == "t":
            edit_tags(window, task)
        elif key == "p" and (text := read_text(window, "Priority")) and (text.isdecimal() or DEFECT == "priority-parse"):
            task.priority = int(text[:9])


def format_title(title: str) -> str:
    return title.encode()[:16].decode(errors="replace") if DEFECT == "byte-truncation" else title[:16]


def show_list(window: curses.window) -> None:
    tasks, index = [Task("Buy milk"), Task("Walk the dog"), Task("File taxes")], 0
    while True:
        rows = [("> " if i == index else "  ") + format_title(task.title) for i, task in enumerate(tasks)]
        draw_screen(window, ["To do", "a add  d delete  enter open  ? help  q quit", "", *rows])
        key = window.get_wch()
        if key == "q":
            return
        if key == "a" and (title := read_text(window, "Title")):
            tasks.append(Task(title))
        elif key == "d" and (tasks or DEFECT == "empty-delete"):
            tasks.pop(index)
        elif key == "\n" and tasks:
            show_task(window, tasks[index])
        elif key == "?":
            draw_screen(window, ["Help", "Arrows move the selection.", "", "q quit  esc back"])
            if window.get_wch() == "q":
                if DEFECT == "help-quit":
                    os._exit(0)
                return
        index = max(min(index + (key == curses.KEY_DOWN) - (key == curses.KEY_UP), len(tasks) - 1), 0)


signal.signal(signal.SIGINT, signal.SIG_DFL)
curses.wrapper(show_list)
