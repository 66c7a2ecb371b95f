#!/usr/bin/env python3
"""Numba: from a save to its picture, its kernel beside CUDA C++, and the interpreter beside Numba's own simulator."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from driver import Window  # noqa: E402
from program import ROOT, has_gpu, run_json  # noqa: E402

GRAY = ROOT / "assets/languages/gray.py"
CACHE = Path(os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache")))

SIMULATE = """
import glob, site, sys, time
for folder in glob.glob(sys.argv[1] + "/warpglass/python-%d.%d-numba" % sys.version_info[:2]):
    site.addsitedir(folder)
import numpy
from numba import cuda
float32 = numpy.float32
exec(open(sys.argv[2]).read().replace("from numba import cuda, float32", ""))
picture = numpy.zeros((128, 128, 4), numpy.uint8)
start = time.monotonic()
gray[(8, 8), (16, 16)](picture, picture.copy())
print(1e6 * (time.monotonic() - start))
"""


def save_to_picture(folder: Path) -> None:
    path = folder / "gray.py"
    path.write_text(GRAY.read_text())
    waits = []
    with closing(Window(folder, path, "--size", "1920x1080")) as window:
        for turn in range(5):
            window.see("passes")
            time.sleep(5)
            text = f"{GRAY.read_text()}# {turn}\n"
            start = time.monotonic()
            path.write_text(text)
            window.wait(lambda state: state["running"] == text)
            waits.append(time.monotonic() - start)
    print(f"from a save to its picture: median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        save_to_picture(Path(folder))
    if has_gpu():
        times = {row["variant"]: row["kernel_us"] for row in run_json("bench", GRAY, "--size", "3840x2160")["results"]}
        numba, cpp = times["yours"], times["textbook"]
        print(f"gray at 3840x2160, cold: Numba {numba:.1f} us, CUDA C++ {cpp:.1f} us: {numba / cpp:.2f}x")
    ours = run_json("run", GRAY, "--size", "128x128", "--backend", "emulator")["kernel_us"]
    theirs = float(subprocess.run(["python3", "-c", SIMULATE, CACHE, GRAY], env=dict(os.environ, NUMBA_ENABLE_CUDASIM="1"),
                                  check=True, stdout=subprocess.PIPE).stdout)
    print(f"gray at 128x128: the interpreter {ours:.0f} us, Numba's simulator {theirs / 1e6:.2f} s: {theirs / ours:.0f}x")


if __name__ == "__main__":
    main()
