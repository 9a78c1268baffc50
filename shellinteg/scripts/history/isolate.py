"""The rc file of a xonsh without our hooks. It runs the user's, then disables history."""


def _tui_test():
    from xonsh.built_ins import XSH
    from xonsh.environ import xonshrc_context

    env = XSH.env
    xonshrc_context(env.get("XONSHRC"), env.get("XONSHRC_DIR"), XSH.execer, XSH.ctx, env)
    env["XONSH_HISTORY_BACKEND"] = "dummy"


_tui_test()
del _tui_test
