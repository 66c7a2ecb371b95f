#!/usr/bin/env python3
"""The SIMD baselines beside OpenCV, on one picture and with the same number of threads. Needs cv2."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import run_json  # noqa: E402

REPEAT = 15


def median_us(action: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEAT + 1):
        start = time.perf_counter()
        action()
        times.append((time.perf_counter() - start) * 1e6)
    return statistics.median(times[1:])


def main() -> None:
    source = numpy.random.default_rng(1).integers(0, 256, (2160, 3840, 4), dtype=numpy.uint8)
    output = numpy.empty_like(source)
    one_channel = numpy.empty(source.shape[:2], numpy.uint8)
    # OpenCV has no RGBA-to-RGBA gray, so it makes two calls. No output is allocated in a timed call.
    peers: dict[str, Callable[[], object]] = {
        "--op gray": lambda: cv2.cvtColor(cv2.cvtColor(source, cv2.COLOR_RGBA2GRAY, one_channel), cv2.COLOR_GRAY2RGBA, output),
        "--op blur --set radius=4": lambda: cv2.GaussianBlur(source, (9, 9), 2, output, 2, cv2.BORDER_REPLICATE),
        "--op blur --set radius=7": lambda: cv2.GaussianBlur(source, (15, 15), 3.5, output, 3.5, cv2.BORDER_REPLICATE),
        "--op median --set radius=1": lambda: cv2.medianBlur(source, 3, output),
        "--op median --set radius=2": lambda: cv2.medianBlur(source, 5, output),
    }
    print(f"OpenCV {cv2.__version__}, 3840x2160 noise, medians of {REPEAT} in microseconds")
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(f"{folder}/noise.png", source)
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            cv2.setNumThreads(threads)
            os.environ["WARPGLASS_THREADS"] = str(threads)
            for job, peer in peers.items():
                ours = run_json("run", f"{folder}/noise.png", "--backend", "cpu", "--repeat", REPEAT, *job.split())["kernel_us"]
                theirs = median_us(peer)
                print(f"{job:32} {threads:3} threads: Warpglass {ours:9.0f}, OpenCV {theirs:9.0f}, {theirs / ours:5.2f}x")


if __name__ == "__main__":
    main()
