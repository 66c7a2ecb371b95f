"""Runs `warpglass check`, and makes sure that it leaves nothing behind."""

import json
import os
from pathlib import Path
from typing import Any
from unittest import mock

from program import InFolder, run


def workers(folder: Path) -> list[str]:
    found: list[str] = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            found += [process.name] if str(folder).encode() in (process / "cmdline").read_bytes() else []
        except OSError:
            pass
    return found


class Checking(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.scratch = self.folder / ".tmp"
        self.scratch.mkdir()
        self.enterContext(mock.patch.dict(os.environ, TMPDIR=str(self.scratch)))

    def tearDown(self) -> None:
        self.assertEqual((list(self.scratch.iterdir()), workers(self.scratch)), ([], []))

    def write(self, name: str, text: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def check(self, *args: object, status: int, **options: Any) -> dict[str, Any]:
        """The rows, by their files' stems."""
        done = run("check", *args, "--json", **options)
        rows = {Path(row["file"]).stem: row for row in map(json.loads, done.stdout.splitlines())}
        self.assertEqual(done.returncode, status, [row for row in rows.values() if row["verdict"] != "pass"][:3] or done.stderr)
        return rows
