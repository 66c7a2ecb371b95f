"""The array operations beside their peers.

usage: arrays.py         on a GPU, cold: every rung beside the library, at a full size and at one that fits no tile
       arrays.py cpu     the CPU baselines beside NumPy and SciPy
"""

import statistics
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import run_json  # noqa: E402

SIZES = {"add": 2**26, "reduce": 2**26, "scan": 2**26, "histogram": 2**28, "matmul": 4096, "matmul-half": 4096,
         "softmax": 4096, "heat": 4096, "spmv": 2048}


def size_flags(op: str, n: int) -> list[str]:
    return ["--op", op, *(["--size", f"{n}x{n}"] if op == "heat" else ["--set", f"n={n}"])]


def on_gpu() -> None:
    for op, full in SIZES.items():
        for n in [full, full - 3]:
            bench = run_json("bench", *size_flags(op, n), "--backend", "cuda")
            times = [f"{row['variant']} {row['kernel_us']:.1f}" for row in bench["results"]]
            skipped = [f"{row['variant']} [{row['reason']}]" for row in bench["skipped"]]
            print(f"{op}, {n:,} (copy {bench['copy_us']:.1f} us):", ", ".join(times + skipped), flush=True)


def on_cpu() -> None:
    import numpy as np
    import scipy.sparse
    import scipy.special

    random = np.random.default_rng(1)
    x, y, out = (random.random(2**24, "f4") for _ in range(3))
    ints, sums, octets = random.integers(0, 9, 2**24, "i4"), np.empty(2**24, "i4"), random.integers(0, 256, 2**24, "u1")
    square = random.random((1024, 1024), "f4")
    line = scipy.sparse.diags([-1, 2, -1], [-1, 0, 1], (1024, 1024))
    laplacian = scipy.sparse.kronsum(line, line).tocsr().astype("f4")
    peers: list[tuple[str, int, Callable[[], Any]]] = [
        ("add", 2**24, lambda: np.add(x, y, out)), ("reduce", 2**24, x.sum), ("scan", 2**24, lambda: np.cumsum(ints, out=sums)),
        ("histogram", 2**24, lambda: np.bincount(octets)), ("matmul", 1024, lambda: square @ square),
        ("softmax", 1024, lambda: scipy.special.softmax(square, 1)), ("spmv", 1024, lambda: laplacian @ square.ravel())]
    for op, n, peer in peers:
        result = run_json("run", *size_flags(op, n), "--backend", "cpu")
        peer_ms = 1e3 * statistics.median(timeit.repeat(peer, number=1, repeat=15))
        print(f"{op}, {n:,}: plain {result['cpu_plain_us'] / 1e3:.3g} ms, simd {result['kernel_us'] / 1e3:.3g} ms, peer {peer_ms:.3g} ms")


if __name__ == "__main__":
    (on_cpu if sys.argv[1:] == ["cpu"] else on_gpu)()
