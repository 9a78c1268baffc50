"""tui-test's rc file for xonsh 0.13 and later. See mark.go for the marks."""


def _tui_test():
    import itertools
    import os
    import shutil
    import sys
    from urllib.parse import quote

    import xonsh.main
    from xonsh.built_ins import XSH
    from xonsh.environ import xonshrc_context
    from xonsh.events import events
    from xonsh.history.dummy import DummyHistory
    from xonsh.procs.pipelines import CommandPipeline

    env = XSH.env
    token, load_rc = env.pop("TUI_TEST_TOKEN"), env.pop("TUI_TEST_RC", "")
    for name in "TUI_TEST_TOKEN", "TUI_TEST_RC":
        os.environ.pop(name, None)
    serials = itertools.count(1)
    status = ""
    last_signal = None
    toolkit_bindings = []

    def mark(kind, **options):
        fields = [kind, f"id={token}.{next(serials)}"]
        fields += [f"{key}={quote(os.fsencode(value))}" for key, value in options.items()]
        return "\x1b]133;" + ";".join(fields) + "\a"

    def write(text):
        sys.stdout.flush()
        sys.stderr.flush()
        sys.__stdout__.write(text)
        sys.__stdout__.flush()

    # An event's handlers have no order, so the marks go around all of them.
    fire_pre, fire_post = events.on_precommand.fire, events.on_postcommand.fire

    def precommand(**event):
        nonlocal last_signal
        results = fire_pre(**event)
        last_signal = None
        if event["cmd"].strip():
            write(mark("C", cmdline_url=event["cmd"].rstrip("\n")))
        return results

    def postcommand(**event):
        nonlocal status
        if event["cmd"].strip():
            code = event["rtn"]
            if code == 0 and last_signal:
                code = -last_signal[0]
            status = "" if code is None else 128 - code if -128 < code < 0 else code
            write(mark(f"D;{status}"))
        return fire_post(**event)

    events.on_precommand.fire, events.on_postcommand.fire = precommand, postcommand

    # Older versions give status 0 to a program that a signal killed.
    record_status = getattr(CommandPipeline, "_apply_to_history", None)

    def record_signal(pipeline):
        nonlocal last_signal
        last_signal = getattr(pipeline.proc, "signal", None)
        record_status(pipeline)

    CommandPipeline._apply_to_history = record_signal

    def mark_readline_prompts(shell):
        class Marked(type(shell)):
            @property
            def prompt(self):
                _ = super().prompt  # for its side effects, such as the title
                end = mark("B", k="s") if self.need_more_lines else mark("B")
                return f"> \x01{end}\x02"

        shell.__class__ = Marked

    def mark_toolkit_prompts(shell):
        from prompt_toolkit.filters import Condition

        app = shell.prompter.app
        keys = app.key_processor
        fresh = False
        lines = 0

        def on_reset(_):
            nonlocal fresh
            fresh = True

        def after_render(_):
            nonlocal fresh
            if fresh and app.is_running and not app.is_done:
                fresh = False
                write(mark("B"))

        def before_key(_):
            nonlocal lines
            lines = app.current_buffer.document.line_count

        def last_key_was(*names):
            return any(press.key in names for press in keys._previous_key_sequence)

        # There is no continuation prompt to hook: Enter adds a line to unfinished input.
        def after_key(_):
            grew = app.current_buffer.document.line_count > lines
            if grew and last_key_was("c-m", "c-j") and not app.is_done:
                write(mark("B", k="s"))

        # After a paste of several lines xonsh would want a blank one too.
        @toolkit_bindings[0].add("c-m", filter=Condition(lambda: last_key_was("<bracketed-paste>")))
        def accept_paste(event):
            event.current_buffer.validate_and_handle()

        app.on_reset += on_reset
        app.after_render += after_render
        keys.before_key_press += before_key
        keys.after_key_press += after_key

    @events.on_ptk_create
    def keep_bindings(bindings, **_):
        toolkit_bindings.append(bindings)

    @events.on_pre_cmdloop
    def hook_shell(**_):
        shell = XSH.shell.shell
        read_line = shell.singleline

        def singleline(*args, **kwargs):
            env.update(PROMPT="> ", RIGHT_PROMPT="", BOTTOM_TOOLBAR="")
            write(mark("E", cwd=env.get("PWD", "")))
            line = read_line(*args, **kwargs)
            if not shell.need_more_lines:
                blank = not (line or "").strip()
                write(mark(f"D;{status}") if blank else mark("E", cmdline_url=line.rstrip("\n")))
            return line

        shell.singleline = singleline
        (mark_toolkit_prompts if hasattr(shell, "prompter") else mark_readline_prompts)(shell)

    class NoHistory(DummyHistory):
        def items(self, newest_first=False):
            return iter(())

        all_items = items

    if load_rc:
        xonshrc_context(
            rcfiles=env.get("XONSHRC"),
            rcdirs=env.get("XONSHRC_DIR"),
            execer=XSH.execer,
            ctx=XSH.ctx,
            env=env,
        )
    env["XONSH_HISTORY_BACKEND"] = NoHistory
    for name in "nu", "elvish", "pwsh":  # see ../history/launch.sh
        if os.name == "posix" and name not in XSH.aliases and shutil.which(name):
            XSH.aliases[name] = ["sh", os.environ["TUI_TEST_HISTORY_LAUNCHER"], name]
    xonsh.main.print_welcome_screen = lambda: None


_tui_test()
del _tui_test
