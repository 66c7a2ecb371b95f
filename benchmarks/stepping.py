#!/usr/bin/env python3
"""A block of over a million steps in the window, with no GPU: its memory, and the time from a key to the next step on screen."""

import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from driver import Window  # noqa: E402
from step_texts import with_main  # noqa: E402
from window import memory_mb  # noqa: E402

PROGRAMS = {
    "a plain loop": with_main("""__global__ void count(const int* in, int* out) {
  int sum = in[threadIdx.x];
  for (int i = 0; i < 550000; ++i)
    sum += i;
  out[threadIdx.x] = sum;
}""", "count<<<1, 32>>>(in, out);"),
    "a loop over shared memory": with_main("""__global__ void smooth(const int* in, int* out) {
  __shared__ int cells[256];
  int t = threadIdx.x;
  cells[t] = in[t];
  for (int i = 0; i < 25000; ++i) {
    __syncthreads();
    int next = cells[(t + 1) % 256] * 7 + cells[t];
    __syncthreads();
    cells[t] = next;
  }
  out[t] = cells[t];
}""", "smooth<<<1, 256>>>(in, out);")}


def position(window: Window) -> str:
    return str(next(entry[0] for entry in json.loads(window.state_file.read_text())["words"] if re.fullmatch(r"[\d,]+ of [\d,]+", entry[0])))


def milliseconds_for(window: Window, key: str) -> float:
    before = position(window)
    window.xdotool("key", "--delay", 0, key)
    start = time.monotonic()
    while position(window) == before:
        time.sleep(0.002)
    return 1000 * (time.monotonic() - start)


def measure(name: str, text: str, folder: Path) -> None:
    (folder / "main.cu").write_text(text)
    window = Window(folder, "main.cu", "--size", "64x40", "--backend", "emulator")
    try:
        window.see("Passes")
        window.click("Step")
        window.see("32 active")
        window.click("Steps", 0.97)
        times = {key: [milliseconds_for(window, key) for _ in range(20)] for key in ("comma", "period")}
        tasks = Path(f"/proc/{window.process.pid}/task").iterdir()
        children = [int(pid) for task in tasks for pid in (task / "children").read_text().split()]
        print(f"{name}, at step {position(window)}: back {statistics.median(times['comma']):.0f} ms, on {statistics.median(times['period']):.0f} ms; "
              f"the window peaks at {memory_mb(window.process.pid, 'VmHWM'):.0f} MB, and the child at {max(memory_mb(pid, 'VmHWM') for pid in children):.0f} MB")
        print("  " + next((words for words in window.words() if words.startswith("The record ends")), "The record is whole."))
    finally:
        window.close()


if __name__ == "__main__":
    for title, program in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as temporary:
            measure(title, program, Path(temporary))
