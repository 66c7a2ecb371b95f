#!/usr/bin/env python3
"""How quickly the Code workspace answers: Ctrl+Enter, a dragged slider, a moving filter, and typing in a long file."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from driver import Window  # noqa: E402
from kernel_texts import lone  # noqa: E402

SEPIA = lone(top="// amount: 0 to 1, default 0.75\n", after="""  uchar4 p = in[i];
  float3 toned{.393f * p.x + .769f * p.y + .189f * p.z, .349f * p.x + .686f * p.y + .168f * p.z, .272f * p.x + .534f * p.y + .131f * p.z};
  auto mix = [=](float from, float to) { return fminf(from + amount * (to - from), 255); };
  out[i] = make_uchar4(mix(p.x, toned.x), mix(p.y, toned.y), mix(p.z, toned.z), p.w);
""").replace("int height", "int height, float amount")


def open_filter(folder: Path, *args: object) -> Window:
    window = Window(folder, "--op", "filter", "--size", "1920x1080", "--tab", "editor", *args, size="1280x720")
    window.see("passes")
    return window


def rates(window: Window, action: Callable[[], object]) -> tuple[float, float]:
    """New pictures and drawn frames a second."""
    before, start = window.sync(), time.monotonic()
    action()
    after, seconds = window.wait(lambda state: True), time.monotonic() - start
    return (after["pictures"] - before["pictures"]) / seconds, (after["frame"] - before["frame"]) / seconds


def run_to_picture(window: Window) -> None:
    waits = []
    window.click("Text")
    for _ in range(10):
        window.key("ctrl+End", "slash", "slash")
        text = window.sync()["text"]
        time.sleep(2)  # a person reads the result, and types
        start = time.monotonic()
        window.xdotool("key", "ctrl+Return")
        window.wait(lambda state: state["running"] == text)
        waits.append(time.monotonic() - start)
        window.see("passes")
    print(f"from Ctrl+Enter to the picture: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")


def drag_slider(window: Window) -> None:
    (left, y), (right, _) = window.point("amount", 0.05), window.point("amount", 0.95)
    across = [*range(left, right, 4), *range(right, left, -4)]  # so that every move gives a new value
    moves = [word for step in range(1200) for word in ("mousemove", across[step % len(across)], y, "sleep", 0.004)]
    window.xdotool("mousemove", left, y, "mousedown", 1)
    pictures, frames = rates(window, lambda: window.xdotool(*moves))
    window.xdotool("mouseup", 1)
    print(f"a dragged slider: {pictures:.1f} new pictures a second, in {frames:.1f} frames")


def type_in_file(folder: Path, lines: int) -> None:
    (folder / "long.cu").write_text(SEPIA + "".join(f"constexpr int value_{i} = {i};  // (a comment)\n" for i in range(lines)))
    with closing(open_filter(folder, "--kernel", "long.cu")) as window:
        window.click("Text")
        _, frames = rates(window, lambda: window.xdotool("type", "--delay", 16, "f(x) " * 60))
        print(f"typing in {lines:,} lines: {frames:.1f} frames a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "sepia.cu").write_text(SEPIA)
        with closing(open_filter(Path(name), "--kernel", "sepia.cu")) as sepia:
            drag_slider(sepia)
            run_to_picture(sepia)
        with closing(open_filter(Path(name), "--variant", "ripple")) as ripple:
            print(f"ripple: {rates(ripple, lambda: time.sleep(5))[0]:.1f} new pictures a second")
        for count in (20, 20_000):
            type_in_file(Path(name), count)
