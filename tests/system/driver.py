"""Drives the real window with clicks and keys, on an X server of its own."""

import atexit
import functools
import io
import json
import os
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

from program import BIN, InFolder

State = dict[str, Any]
Box = tuple[float, float, float, float]


@functools.cache
def display() -> str:
    """WARPGLASS_TEST_DISPLAY, where OpenGL is a GPU's; else a new Xvfb."""
    if given := os.environ.get("WARPGLASS_TEST_DISPLAY"):
        return given
    read_end, write_end = os.pipe()
    server = subprocess.Popen(["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1920x1080x24", "-nolisten", "tcp",
                               "-noreset"], pass_fds=[write_end], stderr=subprocess.DEVNULL)
    atexit.register(server.terminate)
    os.close(write_end)
    with os.fdopen(read_end) as answer:
        return ":" + answer.readline().strip()


class Window:
    def __init__(self, folder: Path, *args: object, size: str = "1280x720", first_run: bool = False) -> None:
        settings = folder / ".config" / "warpglass" / "settings"
        if not first_run and not settings.exists():
            settings.parent.mkdir(parents=True, exist_ok=True)
            settings.write_text("warpglass settings 1\nwelcomed yes\n")
        self.state_file = folder / ".state.json"
        self.state_file.unlink(missing_ok=True)
        self.env = dict(os.environ, DISPLAY=display(), WARPGLASS_STATE=str(self.state_file), HOME=str(folder),
                        XDG_STATE_HOME=str(folder / ".state"), XDG_CONFIG_HOME=str(folder / ".config"))
        self.process = subprocess.Popen([BIN / "warpglass_observed", *map(str, args), "--window", size], env=self.env, cwd=folder)
        self.attach()

    def attach(self) -> None:
        self.wait(lambda state: (state["result"] is not None or state["video"]["lanes"]) and not state["busy"], "a result")
        self.id = self.xdotool("search", "--onlyvisible", "--name", "^Warpglass").split()[-1]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id, "mousemove", 600, 10)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def xdotool(self, *args: object) -> str:
        return subprocess.run(["xdotool", *map(str, args)], env=self.env, check=True, capture_output=True, text=True).stdout

    def wait(self, condition: Callable[[State], object], what: str = "") -> State:
        deadline = time.monotonic() + float(os.environ.get("WARPGLASS_TEST_PATIENCE", 90))
        state: State = {"words": []}
        while time.monotonic() < deadline:
            assert self.process.poll() is None, f"the window exited with {self.process.returncode}"
            if self.state_file.exists():
                state = json.loads(self.state_file.read_text())
                if condition(state):
                    return state
            time.sleep(0.02)
        raise AssertionError(f"never saw {what or 'the condition'}; the window says {[w[0] for w in state['words']][:90]}")

    def sync(self) -> State:
        """Waits until the input so far has been drawn."""
        frame = self.wait(lambda state: True)["frame"]
        frame = self.wait(lambda state: state["frame"] > frame and not state["input_pending"])["frame"]
        return self.wait(lambda state: state["frame"] > frame)

    def settle(self, **expected: object) -> State:
        """Waits for a result with these fields, and returns it."""
        def ready(state: State) -> bool:
            result = state["result"]
            return result is not None and not state["busy"] and all(result[key] == value for key, value in expected.items())
        result: State = self.wait(ready, str(expected))["result"]
        return result

    def see(self, text: str) -> str:
        def find(state: State) -> str | None:
            return next((entry[0] for entry in state["words"] if text in entry[0]), None)
        return find(self.wait(find, repr(text))) or ""

    def words(self) -> list[str]:
        return [entry[0] for entry in self.sync()["words"]]

    def box(self, control: str) -> Box:
        def find(state: State) -> Any:
            return next((entry[1:] for entry in reversed(state["controls"]) if entry[0] == control), None)
        first = find(self.wait(find, f"the control {control!r}"))
        # A popup moves once, after it has measured itself.
        left, top, right, bottom = find(self.sync()) or first
        return left, top, right, bottom

    def point(self, control: str, x: float = 0.5, y: float = 0.5) -> tuple[int, int]:
        left, top, right, bottom = self.box(control)
        return round(left + x * (right - left)), round(top + y * (bottom - top))

    def hover(self, control: str, x: float = 0.5, y: float = 0.5) -> None:
        self.xdotool("mousemove", *self.point(control, x, y))

    def click(self, control: str, x: float = 0.5, y: float = 0.5) -> None:
        self.xdotool("mousemove", *self.point(control, x, y), "click", 1)
        self.sync()

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self.xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)
        self.sync()

    def key(self, *keys: str) -> None:
        self.xdotool("key", *keys)
        self.sync()

    def type(self, text: object) -> None:
        self.xdotool("type", "--delay", 2, "--", text)
        self.key("Return")

    def enter(self, field: str, text: object) -> None:
        self.click(field)
        self.type(text)

    def open(self, path: object) -> None:
        self.key("ctrl+o")
        self.box("Path")
        self.type(path)

    def screenshot(self, control: str | None = None) -> Image.Image:
        self.sync()
        dump = io.BytesIO(subprocess.run(["xwd", "-silent", "-id", self.id], env=self.env, check=True, capture_output=True).stdout)
        header = struct.unpack(">25I", dump.read(100))
        dump.seek(header[0] + 12 * header[19])
        layout = "BGRX" if header[12] >= 4 * header[4] else "BGR"
        picture = Image.frombytes("RGB", (header[4], header[5]), dump.read(), "raw", layout, header[12])
        if control is None:
            return picture
        left, top, right, bottom = (round(edge) for edge in self.box(control))
        return picture.crop((left, top, right, bottom))


class WithWindow(InFolder):
    def start(self, *args: object, size: str = "1280x720", first_run: bool = False) -> Window:
        window = Window(self.folder, *args, size=size, first_run=first_run)
        self.addCleanup(window.close)
        return window

    def picture(self, name: str, colour: tuple[int, int, int] | tuple[int, int, int, int] = (200, 40, 90), size: tuple[int, int] = (96, 64)) -> Path:
        Image.new("RGBA" if len(colour) == 4 else "RGB", size, colour).save(self.folder / name)
        return self.folder / name


def middle(picture: Image.Image, x: float = 0.5, y: float = 0.4) -> Any:
    return picture.getpixel((int(picture.width * x), int(picture.height * y)))


def hatched_share(picture: Image.Image) -> float:
    """How much of the picture has the yellow of the hatching's stripes."""
    data: bytes = picture.tobytes()
    yellow = sum(r > 150 and g > 120 and r > g and b < g - 50 for r, g, b in zip(data[::3], data[1::3], data[2::3]))
    return 3 * yellow / len(data) if data else 0.0
