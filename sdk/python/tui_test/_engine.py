"""The process's one `tui-test serve --stdio` child, shared by all threads and event loops.

The child closes every session at EOF on its stdin, which the kernel delivers
however this process exits.
"""

import atexit
import contextlib
import inspect
import itertools
import json
import logging
import os
import subprocess
import threading
from collections.abc import Callable
from typing import Any

from . import _wire as wire
from ._binary import find_binary
from ._process_state import encode_os_strings, get_umask
from ._replies import Reply, read_replies
from .errors import InternalError, UsageError, convert_error

_EXIT_TIMEOUT_S = 10
# While a call is pending, the engine is pinged. After this many consecutive unanswered pings it is killed as hung.
_PING_INTERVAL_S = 1
_MAX_UNANSWERED_PINGS = 5
# A call's location is that of the innermost frame outside these.
_INTERNAL_PACKAGES = frozenset({"tui_test", "contextlib", "asyncio"})
_encode_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=os.fspath).encode


class Engine:
    def __init__(self) -> None:
        binary = find_binary()
        try:
            # A separate process group keeps Ctrl+C from killing it before it has cleaned up.
            self._process = subprocess.Popen(
                [binary, "serve", "--stdio"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise InternalError(f"cannot start {binary}: {error.strerror}; set TUI_TEST_BIN to a working tui-test") from error
        assert self._process.stdin and self._process.stdout
        self._stdin, self._stdout = self._process.stdin, self._process.stdout
        self._binary = binary
        self._ids = itertools.count(1)
        self._pending_calls: dict[int, Callable[[Reply], object]] = {}
        self._write_lock = threading.Lock()
        self._unanswered_ping_count = 0
        self._exited = threading.Event()
        self.exit_reply: Reply | None = None  # the reply to every call after the child has exited
        threading.Thread(target=self._read_replies, name="tui-test replies", daemon=True).start()
        threading.Thread(target=self._run_watchdog, name="tui-test watchdog", daemon=True).start()

    def send(self, session: str, request: wire.Request[Any], on_reply: Callable[[Reply], object]) -> int:
        """Starts a call and returns its id. The reader thread passes the reply to on_reply."""
        params = {key: value for key, value in request.args.items() if value is not None}
        params["session"], params["caller"] = session, _describe_caller(request.op) | params.get("caller", {})
        encode_os_strings(params["caller"], "dir", "env")
        if request.op.spawns:
            encode_os_strings(params, "program", "args", "env", "unset_env", "cwd")
        with self._write_lock:
            call_id = next(self._ids)
            line = _encode_json({"jsonrpc": "2.0", "id": call_id, "method": request.op.name, "params": params})
            if len(line) >= wire.MAX_MESSAGE:
                raise UsageError(f"a call may carry at most {wire.MAX_MESSAGE >> 20} MiB; send the text in parts")
            if self.exit_reply:
                on_reply(self.exit_reply)
            else:
                self._pending_calls[call_id] = on_reply
                self._write_line(line)
        return call_id

    def cancel(self, call_id: int) -> None:
        self._send_message({"method": "cancel", "params": {"id": call_id}})

    def _send_message(self, message: dict[str, object]) -> None:
        with self._write_lock:
            self._write_line(_encode_json({"jsonrpc": "2.0", **message}))

    def _run_watchdog(self) -> None:
        while not self._exited.wait(_PING_INTERVAL_S):
            if not self._pending_calls:
                continue
            self._unanswered_ping_count += 1
            if self._unanswered_ping_count > _MAX_UNANSWERED_PINGS:
                self._process.kill()
            else:  # a write can block too
                threading.Thread(target=self._send_message, args=({"id": 0, "method": "ping"},), daemon=True).start()

    def _write_line(self, line: str) -> None:
        data = memoryview(line.encode() + b"\n")
        with contextlib.suppress(OSError, ValueError):  # the reader thread reports that the child exited
            try:
                while data:
                    data = data[self._stdin.write(data) :]
            except BaseException:  # Ctrl+C, or a test runner's alarm
                self._stdin.write(b"\n")  # terminates the partial line, so the next request parses
                raise

    def _read_replies(self) -> None:
        with contextlib.suppress(OSError, ValueError, AttributeError):  # not a JSON object: the binary is not tui-test
            for reply in read_replies(self._stdout.fileno()):
                self._unanswered_ping_count = 0
                on_reply = self._pending_calls.pop(reply.get("id") or 0, None)
                if on_reply:
                    on_reply(reply)
        self._exited.set()
        self._stdout.close()
        self.stop()
        message = f"{self._binary} serve ended with status {self._process.returncode}, and its sessions with it"
        if self._unanswered_ping_count > _MAX_UNANSWERED_PINGS:
            message = "the tui-test process was not responding, so it was killed with its sessions"
        with self._write_lock:
            self.exit_reply = {"error": {"message": message}}
        while self._pending_calls:
            self._pending_calls.popitem()[1](self.exit_reply)

    def stop(self) -> None:
        """Returns once the sessions have closed and their files are completely written."""
        self._stdin.close()
        try:
            self._process.wait(_EXIT_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def detach(self) -> None:
        """Closes the pipes inherited by a fork, which would otherwise keep the parent's engine alive."""
        self._stdin.close()
        self._stdout.close()
        self._process.poll()  # gets ECHILD and sets returncode, which prevents a ResourceWarning


def _describe_caller(op: wire.Op[Any, Any]) -> wire.Caller:
    caller: wire.Caller = {"library": True, "attachments": True}
    with contextlib.suppress(FileNotFoundError):  # a deleted directory must not make close fail
        caller["dir"] = os.getcwd()
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _INTERNAL_PACKAGES:
        frame = frame.f_back
    if frame:
        caller["location"] = f"{frame.f_code.co_filename}:{frame.f_lineno}"
    if op.spawns:
        caller["env"] = [f"{name}={value}" for name, value in os.environ.copy().items()]
        caller["umask"] = get_umask()
    return caller


def unwrap_reply(reply: Reply, label: str) -> Any:
    """Returns the result of reply and logs its warning, or raises its error prefixed with the method name label."""
    __tracebackhide__ = True
    if "error" in reply:
        raise convert_error(reply["error"], label)
    result = reply["result"]
    if "warning" in result:
        logging.getLogger("tui_test").warning("%s", result["warning"])
    return result


_engine: Engine | None = None
_start_lock = threading.Lock()


def get_engine() -> Engine:
    """Returns the running engine, which the first call starts."""
    global _engine
    with _start_lock:
        if _engine is None or _engine.exit_reply:
            _engine = Engine()
        return _engine


@atexit.register
def _stop_engine() -> None:
    global _engine
    if _engine:
        engine, _engine = _engine, None
        engine.stop()


def _detach_after_fork() -> None:
    global _engine
    if _engine:
        _engine.detach()
    _engine = None
    _start_lock.release()


if hasattr(os, "register_at_fork"):
    # The lock keeps a fork from inheriting the pipes of an engine that is still starting.
    os.register_at_fork(before=_start_lock.acquire, after_in_parent=_start_lock.release, after_in_child=_detach_after_fork)
