#!/usr/bin/env python3
"""The share of one core that the window takes while it runs, is paused, and is minimised."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from driver import display  # noqa: E402
from program import BIN  # noqa: E402


def share_of_core(pid: int, seconds: float = 5) -> float:
    def used() -> float:
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")
    time.sleep(2)
    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds


def minimise(window: str) -> None:
    """As a window manager would, since the test's X server has none."""
    from Xlib.display import Display
    server = Display(display())
    state = server.intern_atom("WM_STATE")
    server.create_resource_object("window", int(window)).change_property(state, state, 32, [3, 0])
    server.sync()


def main(home: str) -> None:
    env = dict(os.environ, DISPLAY=display(), XDG_CONFIG_HOME=home, XDG_STATE_HOME=home)

    def xdotool(*args: str) -> str:
        return subprocess.run(["xdotool", *args], env=env, check=True, capture_output=True, text=True).stdout

    with subprocess.Popen([BIN / "warpglass", "--op", "gray"], env=env) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Warpglass").split()[-1]
            print(f"running: {share_of_core(process.pid):.1%}")
            xdotool("windowfocus", "--sync", window, "key", "space")
            print(f"paused: {share_of_core(process.pid):.1%}", flush=True)
            xdotool("key", "space")
            minimise(window)
            print(f"minimised: {share_of_core(process.pid):.1%}")
        finally:
            process.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
