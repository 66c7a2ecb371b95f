#!/usr/bin/env python3
"""The interpreter with every check on, beside Oclgrind, on the same tiled matrix product. Needs nvcc and oclgrind.

usage: checkers.py [N...]    Oclgrind runs at the first size only
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import BIN  # noqa: E402

BODY = """(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
  SHARED float left[16][16], right[16][16];
  int x = THREAD_X, y = THREAD_Y, column = BLOCK_X * 16 + x, row = BLOCK_Y * 16 + y;
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    BARRIER;
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    BARRIER;
  }
  c[row * n + column] = sum;
}
"""
WORDS = {"GLOBAL": ("", "global"), "SHARED": ("__shared__", "local"), "BARRIER": ("__syncthreads()", "barrier(CLK_LOCAL_MEM_FENCE)"),
         "THREAD_X": ("threadIdx.x", "get_local_id(0)"), "THREAD_Y": ("threadIdx.y", "get_local_id(1)"),
         "BLOCK_X": ("blockIdx.x", "get_group_id(0)"), "BLOCK_Y": ("blockIdx.y", "get_group_id(1)")}


def source(head: str, language: int) -> str:
    text = head + BODY
    for word, spellings in WORDS.items():
        text = text.replace(word, spellings[language])
    return text


def measure(command: list[str], folder: Path, runs: int) -> tuple[float, float, str]:
    """The whole process: its median seconds, its most megabytes, and what it said."""
    seconds, megabytes, said = [], 0.0, ""
    for _ in range(runs):
        start = time.monotonic()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            assert process.stdout
            said = process.stdout.read().strip()
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, said
        seconds.append(time.monotonic() - start)
        megabytes = max(megabytes, usage.ru_maxrss * 1024 / 1e6)
    return statistics.median(seconds), megabytes, said


def main(folder: Path, sizes: list[int]) -> None:
    (folder / "product.cu").write_text(source('extern "C" __global__ void product', 0))
    (folder / "product.cl").write_text(source("kernel void product", 1))
    subprocess.run(["nvcc", "-G", "-ptx", "-arch=compute_90", "product.cu"], cwd=folder, check=True)
    for n in sizes:
        ours, memory, said = measure([str(BIN / "checked_product"), "product.ptx", str(n)], folder, 5 if n <= 256 else 1)
        print(f"{n}: {ours:.3f} s, {memory:.0f} MB for {12 * n * n / 1e6:.1f} MB of buffers ({said})")
        if n == sizes[0]:
            buffers = "".join(f"<size={4 * n * n} float {start}>\n" for start in ["fill=1", "fill=2", "noinit"])
            (folder / "product.sim").write_text(f"product.cl\nproduct\n{n} {n} 1\n16 16 1\n{buffers}<size=4 int> {n}\n")
            theirs, memory, said = measure(["oclgrind-kernel", "--data-races", "--uninitialized", "product.sim"], folder, 3)
            assert not said, said
            print(f"{n}, Oclgrind: {theirs:.2f} s, {memory:.0f} MB: {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), [int(word) for word in sys.argv[1:]] or [128, 512])
