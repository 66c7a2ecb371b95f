#!/usr/bin/env python3
"""Each platform beside CUDA at 3840x2160, and dynamic parallelism beside one thread a pixel. Needs a GPU and its display."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import run_json  # noqa: E402

VIEWS = {"the whole set": ["iterations=256"], "much interior": ["x=-0.4", "zoom=2.5", "iterations=1024"]}


def cold_times(op: str, *flags: str) -> list[float]:
    report = run_json("bench", "--size", "3840x2160", "--pattern", "noise", "--op", op, *flags, display=os.environ["DISPLAY"])
    return [row["kernel_us"] for row in report["results"]]


def main() -> None:
    for each in run_json("info", display=os.environ["DISPLAY"])["backends"]:
        print(f"{each['name']}: {each['device'] or each['reason']}")
    for op, variant in [("gray", "best"), ("gray", "textbook"), ("blur", "textbook"), ("sobel", "textbook"), ("pi", "best")]:
        names = ["cuda", "openacc"] if op == "pi" else ["cuda", "gl", "opencl", "openacc"]
        times = [cold_times(op, "--backend", name, "--variant", variant)[0] for name in names]
        print(f"{op} {variant}:", ", ".join(f"{name} {time:.1f} µs" for name, time in zip(names, times)))
    for name, view in VIEWS.items():
        # Checking the second takes the plain loop most of a minute.
        plain, adaptive = cold_times("mandelbrot", *(f"--set={setting}" for setting in view))
        print(f"mandelbrot, {name}: textbook {plain:.0f} µs, adaptive {adaptive:.0f} µs, {plain / adaptive:.2f}x")


if __name__ == "__main__":
    main()
