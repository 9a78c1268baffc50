"""A terminal session, and the functions that apply to all sessions."""

import contextlib
import os
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, Unpack

from tui_test import _arguments as arguments
from tui_test import _wire as wire
from tui_test._awaits import track_awaits
from tui_test._records import build_dataclass
from tui_test.errors import ExpectationError, InternalError, NoSessionError, TuiTestError
from tui_test.types import (
    BellEvent,
    Cell,
    ClientOptions,
    Color,
    Cursor,
    ExecResult,
    FilterOptions,
    MaskOptions,
    NodeOptions,
    OpenResult,
    Pane,
    PaneSelector,
    PathLike,
    RecordingFormat,
    ScopeOptions,
    SpawnOptions,
    State,
    TextPattern,
    TextScope,
    TextStyle,
    Viewport,
    decode_colors,
)

from . import _transport as transport
from .devices import Keyboard, Mouse
from .locator import Locator

__tracebackhide__ = True


@track_awaits
class TuiTest:
    """A named terminal. Clients with the same session name in one process share it. Times are in milliseconds."""

    def __init__(self, session: str | None = None, **options: Unpack[ClientOptions]) -> None:
        self._options = arguments.normalize_options(options, ClientOptions.__annotations__)
        self._session = arguments.resolve_session_name(session)
        self._timeouts = self._options.pop("timeouts", {})
        self.keyboard = Keyboard(self)
        self.mouse = Mouse(self)

    @classmethod
    def ephemeral(cls, prefix: str | None = None, **options: Unpack[ClientOptions]) -> Self:
        """Returns a client with a unique session name."""
        return cls(arguments.unique_session(prefix), **options)

    @property
    def session(self) -> str:
        return self._session

    def __repr__(self) -> str:
        return f"TuiTest({self._session!r})"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, exception_type: type[BaseException] | None, *_: object) -> None:
        if exception_type is None:
            await self.close(failed=False)
            return
        with contextlib.suppress(TuiTestError):  # the block's own error takes priority
            await self.close(failed=True)

    async def _call[R](self, request: wire.Request[R], label: str = "") -> R:
        if request.op.timeout in self._timeouts and request.args.get("timeout") is None:
            request.args["timeout"] = self._timeouts[request.op.timeout]
        if operation_name := self._options.get("operation_name") or arguments.to_camel_case(label):
            request.args.setdefault("caller", {"operation_name": operation_name})
        return await transport.call(self._session, request, label)

    async def call(self, operation: str, /, **args: Any) -> Any:
        """Calls any operation by its JSON-RPC name, and returns its decoded JSON result."""
        return await self._call(wire.Request(wire.OPERATIONS.get(operation) or wire.Op(operation), args))

    # Sessions

    async def open(self, *, shell: str | None = None, no_rc: bool = False, **options: Unpack[SpawnOptions]) -> OpenResult:
        """Starts a shell and waits for its prompt, or reuses the live session."""
        return await self._spawn(wire.OPEN, {"shell": shell, "no_rc": no_rc}, options)

    async def run(self, program: PathLike, *args: PathLike, **options: Unpack[SpawnOptions]) -> OpenResult:
        """Starts a program, or reuses the live session."""
        return await self._spawn(wire.RUN, {"program": program, "args": args}, options)

    async def _spawn(self, op: wire.Op[Any, OpenResult], child: dict[str, Any], options: SpawnOptions) -> OpenResult:
        merged_options = self._options | arguments.normalize_options(options, SpawnOptions.__annotations__)
        args = {**arguments.encode_spawn_options(merged_options), **child}
        for _ in range(merged_options.get("retries", 0)):
            try:
                return await self._call(op(args))
            except (ExpectationError, InternalError) as error:
                if error.details and error.details.reason != wire.Reason.TIMED_OUT:
                    raise  # an interrupt, or the replaced program's failure
                await self.close_quiet()
        return await self._call(op(args))

    async def restart(self, *, graceful_timeout: int = 5000) -> OpenResult:
        """Sends Ctrl+C, kills the child after graceful_timeout, and starts it again with the same options."""
        return await self._call(wire.RESTART({"graceful_timeout": graceful_timeout}))

    async def close(self, *, failed: bool | None = None) -> None:
        """Ends the session and all its processes. An on-failure trace is kept if the test failed."""
        await self._call(wire.CLOSE({"failed": failed}))

    async def verify(self) -> None:
        """Makes the checks that closing a strict session makes, and keeps the session open."""
        await self._call(wire.VERIFY({}))

    async def interrupt(self) -> None:
        """Kills the child and fails the session's pending waits. The screen stays readable."""
        await self._call(wire.INTERRUPT({}))

    async def close_quiet(self) -> None:
        with contextlib.suppress(TuiTestError):
            await self.close()

    # Input

    async def type(self, text: str, *, secret: bool = False, delay: int | None = None) -> None:
        """Types text key by key. A secret is kept out of replies, recordings and errors."""
        await self._call(wire.TYPE({"text": arguments.require_text(text), "secret": secret, "delay": delay}))

    async def submit(self, text: str | None = None, *, secret: bool = False, delay: int | None = None) -> None:
        """Types text, then presses Enter."""
        await self._call(wire.SUBMIT({"text": text, "secret": secret, "delay": delay}))

    async def paste(self, text: str, *, secret: bool = False) -> None:
        """Pastes text, bracketed if the program asked for that."""
        await self._call(wire.PASTE({"text": arguments.require_text(text), "secret": secret}))

    async def write(self, data: str | bytes, *, secret: bool = False) -> None:
        """Writes to the terminal at once, with no pacing."""
        await self._call(wire.WRITE(arguments.encode_write_args(data, secret)))

    async def exec(
        self, command: str, *, check: bool = False, timeout: int | None = None, **filter_options: Unpack[FilterOptions]
    ) -> ExecResult:
        """Runs a command at the prompt and waits for it. With check, a code other than 0 is a failure."""
        args: wire.ExecArgs = {"command": arguments.require_text(command), "check": check, "timeout": timeout}
        return build_dataclass(
            ExecResult, await self._call(wire.EXEC({**args, **arguments.encode_filter(filter_options)}), "exec")
        )

    async def press(self, *keys: str, delay: int | None = None) -> None:
        """Presses keys such as "Enter", "Ctrl+C" or "F5"."""
        await self.keyboard.press(*keys, delay=delay)

    async def focus(self, direction: Literal["in", "out"] = "in") -> None:
        await self._call(wire.FOCUS({"direction": direction}))

    async def set_color_scheme(self, scheme: Literal["light", "dark"]) -> None:
        await self._call(wire.COLOR_SCHEME({"scheme": scheme}))

    async def resize(self, cols: int, rows: int) -> None:
        await self._call(wire.RESIZE({"cols": cols, "rows": rows}))

    async def signal(self, name: str) -> None:
        """Sends INT to the foreground job, or any other signal to the child."""
        await self._call(wire.SIGNAL({"name": name}))

    async def kill(self) -> None:
        """Kills the child. Its screen stays readable."""
        await self._call(wire.KILL({}))

    # Locators

    def get_by_text(
        self,
        text: TextPattern,
        *,
        regex: bool = False,
        word: bool = False,
        full: bool = False,
        whitespace: str = "exact",
        scope: TextScope | None = None,
        **pane_scope: Unpack[ScopeOptions],
    ) -> Locator:
        """Finds text on the screen, or with full in the history too."""
        stage = arguments.encode_text_stage(text, regex, word, full, whitespace, pane_scope)
        return Locator(self, stage | arguments.encode_text_scope(scope, whitespace))

    def get_by_pane(
        self,
        pane: PaneSelector | None = None,
        *,
        focused: bool = False,
        border: bool = False,
        line: int | None = None,
        selected: bool = False,
    ) -> Locator:
        """Matches the content of a pane, or one line of it, for further searches within it."""
        scope: ScopeOptions = {"pane": pane, "focused": focused, "border": border, "line": line, "selected": selected}
        return Locator(self, arguments.encode_scope_stage(scope))

    def get_by_style(self, style: TextStyle, *, full: bool = False, **scope: Unpack[ScopeOptions]) -> Locator:
        """Finds runs of cells in a style."""
        return Locator(self, arguments.encode_style_stage(style, full, scope))

    def get_by_link(self, uri: str, *, full: bool = False) -> Locator:
        """Finds runs of cells that link to uri."""
        return Locator(self, {"link": arguments.require_text(uri), "full": full})

    def get_by_role(self, role: str, **node: Unpack[NodeOptions]) -> Locator:
        """Finds nodes of the semantic tree by role, and by name, state or test id."""
        return Locator(self, {"node": {"role": arguments.require_text(role), **node}})

    def get_by_ref(self, ref: str) -> Locator:
        """Finds the node with a ref returned by tree."""
        return Locator(self, {"node": {"ref": arguments.require_text(ref)}})

    def get_by_test_id(self, test_id: str) -> Locator:
        """Finds the nodes with this test id."""
        return Locator(self, {"node": {"test_id": arguments.require_text(test_id)}})

    # Inspection

    async def tree(self, *, timeout: int | None = None) -> list[wire.Node]:
        """Waits for the semantic tree of a program with a Termwright probe, and lists it depth first."""
        return (await self._call(wire.TREE({"timeout": timeout})))["nodes"]

    async def state(self) -> State:
        return State.from_dict(await self._call(wire.STATE({})))

    async def text(self, *, full: bool = False, styles: bool = False, **scope: Unpack[ScopeOptions]) -> str:
        """Returns the screen; with full the history too, and with styles marks for colours and attributes."""
        args: wire.TextArgs = arguments.encode_scope(scope) | {"full": full or None, "styles": styles or None}
        return (await self._call(wire.TEXT(args)))["text"]

    async def packed_screen(self, *, full: bool = False) -> tuple[memoryview, int, int]:
        """Returns the padded rows as UTF-8 joined by newlines, the column count and the row count."""
        screen = await self._call(wire.PACKED_SCREEN({"full": full}))
        return memoryview(screen["text"].encode()), screen["cols"], screen["rows"]

    async def read(self, **filter_options: Unpack[FilterOptions]) -> str:
        """Returns the output since the last read."""
        return (await self._call(wire.READ(arguments.encode_filter(filter_options))))["text"]

    async def cells(self, x: int, y: int, w: int = 1, h: int = 1) -> list[Cell]:
        """Returns the cells of a rectangle, row by row."""
        result = await self._call(wire.CELLS_RUNS({"x": x, "y": y, "w": w, "h": h}))
        return [cell for run in result["runs"] for cell in Cell.from_run(run)]

    async def get_panes(self) -> list[Pane]:
        """Returns the panes now on the screen."""
        return (await self._call(wire.GET_PANES({})))["value"]

    async def get_command(self) -> str | None:
        return (await self._call(wire.GET_COMMAND({})))["value"]

    async def get_output(self, **filter_options: Unpack[FilterOptions]) -> str | None:
        return (await self._call(wire.GET_OUTPUT(arguments.encode_filter(filter_options))))["value"]

    async def get_exit_code(self) -> int | None:
        return (await self._call(wire.GET_EXIT_CODE({})))["value"]

    async def get_cwd(self) -> str | None:
        return (await self._call(wire.GET_CWD({})))["value"]

    async def get_title(self) -> str | None:
        return (await self._call(wire.GET_TITLE({})))["value"]

    async def get_clipboard(self) -> str:
        return (await self._call(wire.GET_CLIPBOARD({})))["value"]

    async def get_cursor(self) -> Cursor:
        return Cursor((await self._call(wire.GET_CURSOR({})))["value"])

    async def get_modes(self) -> dict[str, bool]:
        return (await self._call(wire.GET_MODES({})))["modes"]

    async def get_colors(self) -> dict[str, Any]:
        """Returns foreground, background, cursor, and the palette slots that the program changed."""
        return decode_colors((await self._call(wire.GET_COLORS({})))["colors"])

    async def get_size(self) -> wire.Size:
        return (await self._call(wire.GET_SIZE({})))["value"]

    async def get_viewport(self) -> Viewport:
        return (await self._call(wire.GET_VIEWPORT({})))["value"]

    async def get_bell_count(self) -> int:
        return (await self._call(wire.GET_BELLS({})))["value"]

    async def get_bell_events(self) -> list[BellEvent]:
        return [build_dataclass(BellEvent, event) for event in (await self._call(wire.GET_BELL_EVENTS({})))["value"]]

    async def scroll(self, lines: int) -> None:
        """Moves the view towards older rows, or if negative towards newer ones."""
        await self._call(wire.SCROLL({"direction": "up" if lines > 0 else "down", "lines": abs(lines)}))

    async def scroll_to_top(self) -> None:
        await self._call(wire.SCROLL({"direction": "top"}))

    async def scroll_to_bottom(self) -> None:
        await self._call(wire.SCROLL({"direction": "bottom"}))

    # Waiting

    async def wait_command(self, *, timeout: int | None = None) -> None:
        """Waits until the submitted command has finished."""
        await self._call(wire.WAIT_COMMAND({"timeout": timeout}), "wait_command")

    async def wait_input(self, *, timeout: int | None = None) -> wire.Evidence:
        """Waits until the program has reacted to the last input, and returns the evidence for that."""
        return (await self._call(wire.WAIT_INPUT({"timeout": timeout}), "wait_input"))["evidence"]

    async def wait_idle(self, *, timeout: int | None = None, **masks: Unpack[MaskOptions]) -> None:
        """Waits until the screen stops changing, except for what is masked."""
        await self._call(wire.WAIT_IDLE(arguments.encode_masks(masks) | {"timeout": timeout}), "wait_idle")

    async def wait_exit(self, *, timeout: int | None = None) -> None:
        await self._call(wire.WAIT_EXIT({"timeout": timeout}), "wait_exit")

    async def wait_ready(self, *, timeout: int | None = None) -> None:
        """Waits until the shell shows a prompt."""
        await self._call(wire.WAIT_READY({"timeout": timeout}), "wait_ready")

    async def wait_bell(self, *, timeout: int | None = None) -> None:
        await self._call(wire.WAIT_BELL({"timeout": timeout}), "wait_bell")

    async def wait_title(
        self, text: TextPattern, *, regex: bool = False, not_: bool = False, timeout: int | None = None
    ) -> None:
        await self._call(wire.WAIT_TITLE(arguments.encode_title_args(text, regex, not_, timeout)), "wait_title")

    async def wait_clipboard(self, text: TextPattern | None = None, *, timeout: int | None = None) -> None:
        """Waits until the clipboard holds some text or, with no text, has changed. Python matches a compiled pattern."""
        if isinstance(text, re.Pattern):
            await self._wait_for_clipboard_pattern(text, timeout)
        else:
            await self._call(wire.WAIT_CLIPBOARD({"text": text, "timeout": timeout}), "wait_clipboard")

    async def _wait_for_clipboard_pattern(self, pattern: re.Pattern[str], timeout: int | None) -> None:
        if timeout is None:
            timeout = self._timeouts.get("text", (await self.state()).timeouts.text)
        deadline = time.monotonic() + timeout / 1000
        while not pattern.search(content := await self.get_clipboard()):
            try:
                await self.wait_clipboard(timeout=max(round((deadline - time.monotonic()) * 1000), 0))
            except ExpectationError as error:
                error.add_note(f"{pattern!r} does not match the clipboard, which has {len(content)} characters")
                raise

    # Assertions. Each retries until its timeout. With for_, it must then keep holding for that many milliseconds.

    async def expect_title(
        self, text: TextPattern, *, regex: bool = False, not_: bool = False, for_: int | None = None, timeout: int | None = None
    ) -> None:
        await self._call(
            wire.EXPECT_TITLE({**arguments.encode_title_args(text, regex, not_, timeout), "for": for_}), "expect_title"
        )

    async def expect_exit_code(self, code: int, *, for_: int | None = None, timeout: int | None = None) -> None:
        """Expects the last command, or the child, to end with this exit code."""
        await self._call(wire.EXPECT_EXIT_CODE({"code": int(code), "for": for_, "timeout": timeout}), "expect_exit_code")

    async def expect_output(
        self, text: TextPattern, *, regex: bool = False, not_: bool = False, for_: int | None = None, timeout: int | None = None
    ) -> None:
        """Expects the last command's output to contain text, or with not_ to lack it."""
        args: wire.OutputArgs = {"text": arguments.encode_pattern(text), "regex": arguments.is_regex(text, regex)}
        await self._call(wire.EXPECT_OUTPUT({**args, "not": not_, "for": for_, "timeout": timeout}), "expect_output")

    async def expect_pane(
        self,
        pane: PaneSelector,
        *,
        focused: bool = False,
        not_: bool = False,
        for_: int | None = None,
        timeout: int | None = None,
    ) -> None:
        """Expects a pane to exist, or to have the focus."""
        args: wire.PaneArgs = {
            "title": arguments.encode_pane(pane),
            "focused": focused,
            "not": not_,
            "for": for_,
            "timeout": timeout,
        }
        await self._call(wire.EXPECT_PANE(args), "expect_pane")

    async def expect_lines(
        self,
        patterns: Sequence[TextPattern],
        *,
        regex: bool = False,
        word: bool = False,
        for_: int | None = None,
        timeout: int | None = None,
        **scope: Unpack[ScopeOptions],
    ) -> None:
        """Expects each non-blank line to contain its pattern, in order."""
        args: wire.LinesArgs = arguments.encode_line_patterns(patterns, regex) | arguments.encode_scope(scope)
        await self._call(wire.EXPECT_LINES({**args, "word": word, "for": for_, "timeout": timeout}), "expect_lines")

    async def expect_file(
        self,
        path: PathLike,
        *,
        contains: str | Sequence[str] = (),
        regex: TextPattern | Sequence[TextPattern] = (),
        not_: bool = False,
        absent: bool = False,
        snapshot: str | None = None,
        mask: TextPattern | Sequence[TextPattern] = (),
        update: bool = False,
        for_: int | None = None,
        timeout: int | None = None,
    ) -> None:
        """Expects a file to exist with some content, to equal __snapshots__/SNAPSHOT.snap, or to be absent."""
        args: wire.FileArgs = {
            "path": os.fspath(path),
            "contains": [arguments.require_text(text) for text in ([contains] if isinstance(contains, str) else contains)],
            "regex": arguments.encode_patterns(regex),
            "not": not_,
            "absent": absent,
            "snapshot": snapshot,
            "mask": arguments.encode_patterns(mask),
            "for": for_,
            "timeout": timeout,
        }
        args |= arguments.encode_update(update)
        await self._call(wire.EXPECT_FILE(args), "expect_file")

    async def expect_stream(
        self, text: TextPattern, *, regex: bool = False, not_: bool = False, for_: int | None = None, timeout: int | None = None
    ) -> None:
        """Expects text in the output since the last such match, even if it has left the screen."""
        args: wire.ExpectTextArgs = {"text": arguments.encode_pattern(text), "regex": arguments.is_regex(text, regex)}
        await self._call(
            wire.EXPECT_TEXT({**args, "stream": True, "not": not_, "for": for_, "timeout": timeout}), "expect_stream"
        )

    async def expect_bell_count(self, count: int, *, for_: int | None = None, timeout: int | None = None) -> None:
        """Expects at least count bells."""
        await self._call(wire.EXPECT_BELL({"count": count, "for": for_, "timeout": timeout}), "expect_bell_count")

    async def expect_mode(
        self, mode: str, enabled: bool = True, *, for_: int | None = None, timeout: int | None = None
    ) -> None:
        """Expects one of State.modes to be on, or off."""
        await self._call(wire.EXPECT_MODE({"name": mode, "off": not enabled, "for": for_, "timeout": timeout}), "expect_mode")

    async def expect_progress(
        self,
        percent: int | None = None,
        *,
        state: Literal["none", "normal", "error", "indeterminate", "paused"] | None = None,
        for_: int | None = None,
        timeout: int | None = None,
    ) -> None:
        """Expects the progress that the program reports with OSC 9;4."""
        await self._call(
            wire.EXPECT_PROGRESS({"percent": percent, "state": state, "for": for_, "timeout": timeout}), "expect_progress"
        )

    async def expect_cursor(
        self,
        *,
        x: int | None = None,
        y: int | None = None,
        visible: bool | None = None,
        shape: Literal["block", "underline", "bar"] | None = None,
        for_: int | None = None,
        timeout: int | None = None,
    ) -> None:
        args: wire.CursorArgs = {"x": x, "y": y, "visible": visible, "hidden": visible is False, "shape": shape}
        await self._call(wire.EXPECT_CURSOR({**args, "for": for_, "timeout": timeout}), "expect_cursor")

    async def expect_colors(
        self,
        *,
        foreground: str | None = None,
        background: str | None = None,
        cursor: str | None = None,
        palette: Mapping[int, Color] | None = None,
        for_: int | None = None,
        timeout: int | None = None,
    ) -> None:
        args: wire.ColorsArgs = {
            "foreground": foreground,
            "background": background,
            "cursor": cursor,
            "for": for_,
            "timeout": timeout,
        }
        args["palette"] = [f"{index}={color}" for index, color in (palette or {}).items()]
        await self._call(wire.EXPECT_COLORS(args), "expect_colors")

    async def expect_clean(self, *, for_: int | None = None, timeout: int | None = None) -> None:
        """Expects the program to end, and to leave the terminal as it found it."""
        await self._call(wire.EXPECT_CLEAN({"for": for_, "timeout": timeout}), "expect_clean")

    async def expect_snapshot(
        self,
        name: str,
        *,
        update: bool = False,
        styles: bool = False,
        include_colors: bool = False,
        include_style: bool = False,
        include_title: bool = False,
        allow_blank: bool = False,
        cwd: PathLike | None = None,
        for_: int | None = None,
        timeout: int | None = None,
        **masks: Unpack[MaskOptions],
    ) -> str:
        """Expects the screen to equal __snapshots__/NAME.snap. Returns "passed", "written" or "updated"."""
        args: wire.SnapshotArgs = {
            "name": name,
            "styles": styles,
            "include_colors": include_colors,
            "include_style": include_style,
            "include_title": include_title,
            "allow_blank": allow_blank,
            "cwd": os.fspath(cwd or ""),
            "for": for_,
            "timeout": timeout,
        }
        args |= arguments.encode_masks(masks) | arguments.encode_update(update)
        return (await self._call(wire.EXPECT_SNAPSHOT(args), "expect_snapshot"))["status"]

    # Screenshots, recordings and traces

    async def screenshot(self, path: PathLike | None = None, *, full: bool = False, **canvas: Unpack[wire.Canvas]) -> str:
        """Saves the screen as PNG or SVG and returns the path, or with no path returns its text."""
        if path is None and any(canvas.values()):
            raise ValueError("screenshot customization requires a path")
        args: wire.ScreenshotArgs = {"path": os.fspath(path or ""), "full": full}
        screenshot = await self._call(wire.SCREENSHOT({**args, **canvas}))
        return screenshot["path"] if path else screenshot["text"]

    async def start_recording(
        self,
        path: PathLike,
        *,
        format: RecordingFormat | None = None,
        fps: int | None = None,
        speed: float | None = None,
        idle_time_limit: float | None = None,
        **canvas: Unpack[wire.Canvas],
    ) -> None:
        """Starts a video. Its idle_time_limit is in seconds."""
        args: wire.RecordArgs = {"format": format, "fps": fps, "speed": speed, "idle_time_limit": idle_time_limit}
        await self._call(wire.RECORD_START({**args, **canvas, "path": os.fspath(path)}))

    async def pause_recording(self) -> None:
        """Leaves what follows out of the video. The terminal keeps running."""
        await self._call(wire.RECORD_PAUSE({}))

    async def resume_recording(self) -> None:
        """Continues a paused video from the current screen."""
        await self._call(wire.RECORD_RESUME({}))

    async def stop_recording(self) -> str:
        """Writes the video, and returns its path."""
        return (await self._call(wire.RECORD_STOP({})))["path"]

    async def mark(self, label: str) -> None:
        """Adds a marker named label to the trace and the recording."""
        await self._call(wire.MARK({"label": label}))

    async def finish_trace(self, failed: bool = False) -> None:
        """Writes or discards the trace, by its mode and this result. The session stays open."""
        with contextlib.suppress(NoSessionError):
            await self._call(wire.TRACE_FINISH({"failed": failed}))

    async def save_trace(self, path: PathLike | None = None, *, failed: bool | None = None) -> wire.SavedTrace:
        """Writes the session so far as one file or, with no path, as a directory with reports."""
        return await self._call(wire.TRACE_SAVE({"path": os.fspath(path or ""), "failed": failed}))


@track_awaits
async def sessions() -> list[str]:
    """Returns the names of this process's open sessions, in order."""
    return (await transport.call("default", wire.SESSIONS({})))["sessions"]


@track_awaits
async def close_all() -> None:
    """Closes every session of this process, which ends their waits."""
    await transport.call("default", wire.CLOSE({"all": True}))


@track_awaits
async def get_recording(session: str | None = None) -> str:
    """Returns a session's asciicast recording, even after it has closed."""
    return (await transport.call(arguments.resolve_session_name(session), wire.RECORDING_READ({})))["text"]
