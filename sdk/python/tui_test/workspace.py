"""Private directories for a test, as `isolate` gives in a .tui file."""

import os
from pathlib import Path

from tui_test import _wire as wire
from tui_test._awaits import track_awaits
from tui_test.types import PathLike, Workspace

from . import _transport as transport

__tracebackhide__ = True


@track_awaits
async def create_workspace(*paths: PathLike, directory: PathLike = "", keep_home: bool = False) -> Workspace:
    """Creates work and home directories, and copies paths, which are relative to directory, into them."""
    args: wire.CreateWorkspaceArgs = {
        "paths": [os.fspath(path) for path in paths],
        "directory": os.fspath(directory),
        "keep_home": keep_home,
    }
    created = await transport.call("default", wire.WORKSPACE_CREATE(args))
    return Workspace(created["id"], Path(created["work_directory"]), Path(created["home_directory"]))


@track_awaits
async def remove_workspace(workspace: Workspace) -> None:
    """Closes the workspace's terminals and deletes its directories. That also happens when this process exits."""
    await transport.call("default", wire.WORKSPACE_REMOVE({"id": workspace.id}))
