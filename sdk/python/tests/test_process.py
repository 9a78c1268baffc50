"""The engine process's lifecycle: threads, event loops, forks and exits."""

import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tui_test
from tui_test.sync import TuiTest, sessions


def start_python(source, **options):
    return subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.PIPE, text=True, **options)


def test_threads_and_their_loops_share_the_engine():
    async def echo(number):
        async with tui_test.TuiTest.ephemeral() as terminal:
            await terminal.open(shell="bash")
            await terminal.exec(f"echo {number}")
            return set(await asyncio.gather(*(terminal.get_output() for _ in range(50))))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda number: asyncio.run(echo(number)), range(8))) == [{str(n)} for n in range(8)]


def test_a_cancelled_wait_ends_in_the_engine(shell):
    async def cancel_wait():
        wait = tui_test.TuiTest(shell.session).get_by_text("absent").wait(timeout=600_000)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(wait, 0.05)

    asyncio.run(cancel_wait())
    while "wait.text" not in [step["operation"] for step in shell.call("journal")["steps"]]:
        pass  # it is listed once it has ended


def test_sessions_end_with_a_killed_process_while_its_fork_runs():
    os.mkfifo("alive")
    source = """
import os, sys
from tui_test.sync import TuiTest, sessions
TuiTest().run("sh", "-c", "exec sleep 600 >alive")
if os.fork() == 0:
    print(sessions(), flush=True)
sys.stdin.read()
"""
    with start_python(source, stdin=subprocess.PIPE) as process, open("alive") as alive:
        assert process.stdout.readline() == "[]\n"
        process.kill()
        assert alive.read() == ""  # EOF arrives when sleep has exited


def test_a_fork_that_exits_leaves_the_parents_sessions():
    source = """
import os, sys
from tui_test.sync import TuiTest, sessions
TuiTest("parent").run("cat")
if os.fork() == 0:
    TuiTest("child").run("cat")
    sys.exit()
os.wait()
print(sessions())
"""
    with start_python(
        source, stderr=subprocess.STDOUT, env={**os.environ, "PYTHONWARNINGS": "always::ResourceWarning"}
    ) as process:
        assert process.stdout.read().endswith("['parent']\n")


def test_an_engine_exit_fails_the_wait_and_the_next_call_starts_another():
    terminal = tui_test.TuiTest.ephemeral()

    async def wait_while_engine_is_killed():
        opened = await terminal.run("cat")
        asyncio.get_running_loop().call_soon(os.kill, opened["pid"], signal.SIGKILL)
        await terminal.wait_exit()

    with pytest.raises(tui_test.InternalError, match="ended with status -9"):
        asyncio.run(wait_while_engine_is_killed())
    assert sessions() == []
    assert TuiTest().run("cat")["shell_pid"]


def test_a_hung_engine_fails_the_call_and_the_next_call_starts_another():
    terminal = TuiTest.ephemeral()
    os.kill(terminal.run("cat")["pid"], signal.SIGSTOP)
    with pytest.raises(tui_test.InternalError, match="not responding"):
        terminal.write("x" * (1 << 20))  # more than the pipe holds
    assert sessions() == []


def test_a_call_by_name_uses_the_current_environment_and_the_client_timeouts(monkeypatch):
    with TuiTest.ephemeral(timeouts={"text": 1}) as terminal:
        sessions()
        monkeypatch.setenv("LATE", "yes")
        terminal.call("run", program="sh", args=["-c", "echo late=$LATE; cat"])
        terminal.get_by_text("late=yes").expect(timeout=5000)
        with pytest.raises(tui_test.ExpectationError, match="after 1ms"):
            terminal.call("wait.text", text="absent")


@pytest.mark.parametrize(
    ("binary", "expected_message"), [("/no/such/file", "cannot start"), ("echo", "serve ended"), ("sh", "serve ended")]
)
def test_a_wrong_binary_is_named(binary, expected_message):
    Path("serve").write_text("echo 42; exec cat")  # what sh will run
    source = "import tui_test.sync; tui_test.sync.sessions()"
    with start_python(source, stderr=subprocess.STDOUT, env={**os.environ, "TUI_TEST_BIN": binary}) as process:
        last_line = process.stdout.read().splitlines()[-1]
    assert "InternalError" in last_line and binary in last_line and expected_message in last_line


@pytest.mark.skipif(sys.platform != "linux", reason="other systems require file names to be Unicode")
def test_the_child_gets_the_current_umask_and_exact_bytes(tmp_path, monkeypatch):
    sessions()  # starts the engine, under the old umask
    word = os.fsdecode(b"caf\xe9")
    (tmp_path / word / word).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / word)
    monkeypatch.setenv("INHERITED", word)
    script = 'echo $(umask) $(printf %s "$0" "$INHERITED" "$GIVEN" "${PWD##*/}" | od -An -tx1); cat'
    old_umask = os.umask(0o057)
    try:
        with TuiTest.ephemeral() as terminal:
            terminal.run("sh", "-c", script, word, env={"GIVEN": word}, cwd=word)
            terminal.get_by_text("0057" + " 63 61 66 e9" * 4).expect()
            with pytest.raises(tui_test.UsageError, match="args cannot be passed to a program"):
                terminal.run("echo", "\ud800", restart=True)
    finally:
        os.umask(old_umask)
