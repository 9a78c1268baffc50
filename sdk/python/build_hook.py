"""Puts the executables in the wheel, as scripts, which pip installs on the PATH.

`make dist` names a directory of those that it built, and their platform, in TUI_TEST_WHEEL_BINARIES
and TUI_TEST_WHEEL_PLATFORM. Otherwise they are compiled for this machine.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class BinaryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.build_directory = tempfile.TemporaryDirectory()
        directory = Path(os.environ.get("TUI_TEST_WHEEL_BINARIES") or self.compile_binaries())
        platform = os.environ.get("TUI_TEST_WHEEL_PLATFORM") or next(iter(platform_tags()))
        build_data["shared_scripts"] = {str(binary): binary.name for binary in directory.iterdir()}
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform}"

    def compile_binaries(self) -> Path:
        if not shutil.which("go"):
            raise SystemExit("Building tui-test from source needs Go 1.27 (https://go.dev/dl). Install it, or install a wheel.")
        flags = ["-tags=urfave_cli_no_template", "-trimpath", "-ldflags=-s -w"]
        directory = Path(self.build_directory.name)
        packages = {"tui-test-engine": "./cmd/tui-test", "tui-test": "./cmd/tui-test-client"}
        if os.name == "nt":
            packages = {"tui-test.exe": "./cmd/tui-test"}
        for name, package in packages.items():
            command = ["go", "build", *flags, "-o", str(directory / name), package]
            subprocess.run(command, cwd=self.root, env={**os.environ, "CGO_ENABLED": "0"}, check=True)
        return directory

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.build_directory.cleanup()
