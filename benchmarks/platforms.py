#!/usr/bin/env python3
"""Each platform beside CUDA at 3840x2160, and dynamic parallelism beside one thread a pixel. Needs a GPU and its display."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import run_json  # noqa: E402

VIEWS = {"the whole set": ["iterations=256"], "the whole set, deeper": ["iterations=4096"],
         "much interior": ["x=-0.4", "zoom=2.5", "iterations=4096"]}


def cold_us(op: str, backend: str, variant: str, settings: list[str]) -> float:
    flags = [word for setting in settings for word in ("--set", setting)]
    report = run_json("bench", "--size", "3840x2160", "--pattern", "noise", "--op", op, "--backend", backend, "--variant", variant,
                      *flags, display=os.environ["DISPLAY"])
    return float(report["results"][0]["kernel_us"])


def main() -> None:
    for each in run_json("info", display=os.environ["DISPLAY"])["backends"]:
        print(f"{each['name']}: {each['device'] or each['reason']}")
    for op, variant in [("gray", "best"), ("gray", "textbook"), ("blur", "textbook"), ("sobel", "textbook"), ("pi", "best")]:
        names = ["cuda", "openacc"] if op == "pi" else ["cuda", "gl", "opencl", "openacc"]
        print(f"{op} {variant}:", ", ".join(f"{name} {cold_us(op, name, variant, []):.1f} µs" for name in names))
    for name in sys.argv[1:] or VIEWS:
        # A check of these views takes the plain loop many seconds.
        plain, adaptive = (cold_us("mandelbrot", "cuda", variant, VIEWS[name]) for variant in ("textbook", "adaptive"))
        print(f"mandelbrot, {name}: textbook {plain:.0f} µs, adaptive {adaptive:.0f} µs, {plain / adaptive:.2f}x")


if __name__ == "__main__":
    main()
