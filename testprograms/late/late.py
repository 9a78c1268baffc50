"""Shows "Saving" after Enter, and then "ERROR" after a delay: late.py FRAMEWORK CAUSE MILLISECONDS."""

import asyncio
import os
import sys
import time
import tty
from collections.abc import Callable

framework, cause, milliseconds = sys.argv[1:]
delay = int(milliseconds) / 1000
tasks: list[asyncio.Task[None]] = []


def use_cpu() -> None:
    deadline = time.monotonic() + delay
    while time.monotonic() < deadline:
        pass


async def save(show: Callable[[str], object]) -> None:
    show("Saving")
    match cause:
        case "timer":
            await asyncio.sleep(delay)
        case "cpu":
            await asyncio.to_thread(use_cpu)
        case "child":
            await (await asyncio.create_subprocess_exec("sleep", str(delay))).wait()
        case "socket":
            reader, writer = await asyncio.open_connection("127.0.0.1", int(os.environ["LATE_PORT"]))
            writer.write(f"{milliseconds}\n".encode())
            await reader.readline()
        case _:
            return
    show("ERROR")


def start_saving(show: Callable[[str], object]) -> None:
    tasks.append(asyncio.create_task(save(show)))


async def run_asyncio() -> None:
    def read_key() -> None:
        os.read(0, 1024)
        start_saving(lambda text: print(text, flush=True))

    tty.setcbreak(0)
    asyncio.get_running_loop().add_reader(0, read_key)
    print("ready", flush=True)
    await asyncio.Event().wait()


def run_textual() -> None:
    from textual.app import App, ComposeResult
    from textual.widgets import Static

    class LateApp(App[None]):
        def compose(self) -> ComposeResult:
            yield Static("ready")

        def key_enter(self) -> None:
            start_saving(self.query_one(Static).update)

    LateApp().run()


def run_prompt_toolkit() -> None:
    from prompt_toolkit import Application
    from prompt_toolkit.key_binding import KeyBindings
    from prompt_toolkit.layout import FormattedTextControl, Layout, Window

    control, bindings = FormattedTextControl("ready"), KeyBindings()
    app: Application[None] = Application(Layout(Window(control)), key_bindings=bindings, full_screen=True)

    def show(text: str) -> None:
        control.text = text
        app.invalidate()

    bindings.add("enter")(lambda _: start_saving(show))
    app.run()


{"asyncio": lambda: asyncio.run(run_asyncio()), "textual": run_textual, "prompt_toolkit": run_prompt_toolkit}[framework]()
