#!/usr/bin/env python3
"""Playing a clip in the window, memory over 10,000 frames, and converting beside the ffmpeg program.

usage: video.py [play]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from clips import ffmpeg  # noqa: E402
from driver import Window  # noqa: E402
from program import BIN, has_gpu  # noqa: E402


def make_clip(folder: Path, size: str, rate: int, seconds: int) -> Path:
    path = folder / f"{size}-{rate}.mp4"
    ffmpeg("-f", "lavfi", "-i", f"testsrc2=s={size}:r={rate}:d={seconds}", "-f", "lavfi", "-i", f"sine=d={seconds}",
           "-preset", "veryfast", path)
    return path


def resident_mb(window: Window) -> float:
    found = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{window.process.pid}/status").read_text())
    return int(found[1]) / 1000 if found else 0


def counts(window: Window, frames: int) -> tuple[int, int, int]:
    video = window.wait(lambda state: state["video"]["lanes"] and state["video"]["lanes"][0]["frames"] >= frames)["video"]
    return video["lanes"][0]["frames"], video["lanes"][0]["dropped"], video["drawn"]


def play(folder: Path, clip: Path, chain: str) -> None:
    with closing(Window(folder, clip, "--op", chain, "--variant", "best")) as window:
        before, start = counts(window, 30), time.monotonic()
        time.sleep(15)
        frames, dropped, drawn = (now - then for now, then in zip(counts(window, 0), before))
        seconds = time.monotonic() - start
        lane = window.sync()["video"]["lanes"][0]
    parts = ", ".join(f"{part} {lane[part + '_us'] / 1e3:.1f} ms" for part in ("decode", "upload", "download"))
    print(f"{chain} on {clip.stem}: {frames / seconds:.1f} frames/s, {100 * dropped / (frames + dropped):.1f}% dropped, "
          f"{drawn / seconds:.1f} drawn/s; {parts}")


def memory(folder: Path) -> None:
    os.environ["WARPGLASS_TEST_PATIENCE"] = "600"
    with closing(Window(folder, make_clip(folder, "320x180", 240, 4), "--op", "gray,sobel", "--variant", "best")) as window:
        for frames in (1000, 5000, 10_000):
            counts(window, frames)
            print(f"after {frames} frames: {resident_mb(window):.0f} MB")


def convert(folder: Path, clip: Path) -> None:
    commands: list[list[str | Path]] = [
        [BIN / "warpglass", "run", clip, "-o", folder / "ours.mp4"],
        ["ffmpeg", "-y", "-i", clip, "-vf", "format=gray,format=yuv420p", "-c:v", "libx264", "-c:a", "copy", folder / "theirs.mp4"]]
    best = [float("inf")] * 2
    for _ in range(1 if has_gpu() else 3):
        for index, command in enumerate(commands):
            start = time.monotonic()
            subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL)
            best[index] = min(best[index], time.monotonic() - start)
    print(f"converting {clip.stem} to gray: {best[0]:.2f} s; ffmpeg {best[1]:.2f} s; {best[0] / best[1]:.2f}x")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clip = make_clip(folder, "3840x2160", 60, 8) if has_gpu() else make_clip(folder, "1280x720", 30, 5)
        play(folder, clip, "blur,sobel" if has_gpu() else "gray")
        if "play" in sys.argv:
            return
        convert(folder, clip)
        if not has_gpu():
            memory(folder)


if __name__ == "__main__":
    main()
