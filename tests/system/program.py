"""Runs the built program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("WARPGLASS_BIN", ROOT / "build"))
SHARED = ROOT.parent / "shared"


def run(*args: object, display: str | None = None, **options: Any) -> "subprocess.CompletedProcess[str]":
    env = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
    if display:
        env["DISPLAY"] = display
    return subprocess.run([BIN / "warpglass", *map(str, args)], capture_output=True, text=True, env=env,
                          timeout=600, check=False, **options)


def run_json(*args: object, status: int = 0, display: str | None = None) -> Any:
    done = run(*args, "--json", display=display)
    assert done.returncode == status, f"{args}: status {done.returncode}: {done.stderr}"
    return json.loads(done.stdout)


def has_gpu() -> bool:
    return any(each["name"] == "cuda" and each["available"] for each in run_json("info")["backends"])


class InFolder(unittest.TestCase):
    """Gives each test a folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="warpglass-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_refused(self, args: list[object], pattern: str, status: int = 2) -> None:
        done = run(*args)
        self.assertEqual((done.returncode, done.stdout), (status, ""), f"{args}: {done.stderr}")
        self.assertRegex(done.stderr, "(?i)" + pattern)
        self.assertEqual(len([line for line in done.stderr.splitlines() if ": timing " not in line]), 1, done.stderr)
