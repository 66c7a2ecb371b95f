#!/usr/bin/env python3
"""From save to picture, a full check, and 100 faulting and fixed runs in one window."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from driver import Window  # noqa: E402
from kernel_texts import COVER, LONG_LOOP, RIGHT, course, lone  # noqa: E402
from program import has_gpu, run  # noqa: E402
from window import memory_mb  # noqa: E402


def checks(folder: Path) -> None:
    for name, text in [("lone kernel", lone()), ("with a barrier", RIGHT["returns_before_barrier"][0]), ("course file", course(COVER))]:
        (folder / "check.cu").write_text(text)
        start = time.monotonic()
        assert run("check", folder / "check.cu").returncode == 0
        print(f"a full check, {name}: {time.monotonic() - start:.1f} s")


def saves(folder: Path, count: int) -> None:
    # The interpreter stops at a register that it lacks, so the trap after it is a real fault of the GPU.
    faults = ["out = nullptr;", LONG_LOOP, 'asm volatile("{ .reg .b32 r; mov.u32 r, %envreg3; trap; }");' if has_gpu() else "if (i / (x - x * (width > 0)) == -5) return;"]
    file = folder / "k.cu"
    file.write_text(lone())
    window = Window(folder, "--kernel", file, size="1600x900")
    waits, memory = [], []
    try:
        window.settle(variant="yours", correct=True)
        for i in range(count):
            faulting = i % 2 == 0
            text = lone((faults[i // 2 % 3] if faulting else "") + f" // {i}")
            start = time.monotonic()
            file.write_text(text)
            state = window.wait(lambda state: state["running"] == text)
            assert state["result"]["correct"] != faulting and state["stale"] == faulting, state["result"]
            if not faulting:
                waits.append(time.monotonic() - start)
                memory.append(memory_mb(window.process.pid))
    finally:
        window.close()
    print(f"from save to picture at 1920x1080: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")
    print(f"{count} faulting and fixed runs: at most {max(memory[5:10]):.0f} MB in runs 11 to 20, {max(memory[-5:]):.0f} MB in the last ten")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        checks(Path(name))
        saves(Path(name), int(sys.argv[1]) if len(sys.argv) > 1 else 100)
