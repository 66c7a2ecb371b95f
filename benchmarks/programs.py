#!/usr/bin/env python3
"""`warpglass watch` with no GPU: a vector sum beside nvcc's own build of it, a large tiled product, and a long loop."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "system"))
from program import BIN, run_json  # noqa: E402
from window import memory_mb  # noqa: E402

MAIN = """#include <vector>
int main() {{
  int n = {side}, count = {count};
  std::vector<float> host(count, 1);
  float *a, *b, *c;
  for (float** each : {{&a, &b, &c}}) cudaMalloc(each, 4ull * count);
  for (float* each : {{a, b}}) cudaMemcpy(each, host.data(), 4ull * count, cudaMemcpyHostToDevice);
  {launch}
  cudaMemcpy(host.data(), c, 4ull * count, cudaMemcpyDeviceToHost);
  for (float* each : {{a, b, c}}) cudaFree(each);
  return host.back() != {expected};
}}
"""
SUM = """__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
"""
PRODUCT = """__global__ void product(const float* a, const float* b, float* c, int n) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int k = 0; k < n; k += 16) {
    left[y][x] = a[row * n + k + x];
    right[y][x] = b[(k + y) * n + column];
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}
"""


def sum_of(count: int, repeats: int = 1) -> str:
    return SUM + MAIN.format(side=count, count=count, expected=2,
                             launch=f"for (int i = 0; i < {repeats}; ++i) add<<<(n + 255) / 256, 256>>>(a, b, c, n);")


def watch(file: Path, what: str, text: str) -> float:
    """The memory is that of Warpglass and the program together, without the compiler."""
    file.write_text(text)
    start, peak = time.monotonic(), 0.0
    command = [str(BIN / "warpglass"), "watch", str(file), "--backend", "emulator", "--json"]
    with tempfile.TemporaryFile() as output, subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output) as process:
        while process.poll() is None:
            try:
                children = [int(pid) for task in Path(f"/proc/{process.pid}/task").iterdir() for pid in (task / "children").read_text().split()]
                peak = max(peak, sum(memory_mb(pid, "VmHWM") for pid in [process.pid, *children]))
            except OSError:
                pass  # one of them has just ended
            time.sleep(0.01)
        seconds = time.monotonic() - start
        output.seek(0)
        result = json.load(output)
    assert (result["verdict"], result["exit_status"]) == ("pass", 0), result["findings"]
    print(f"{what}: {seconds:.1f} s; {peak:.0f} MB for {sum(each['bytes'] for each in result['buffers']) / 1e6:.0f} MB of buffers")
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        source = Path(name) / "program.cu"
        judged = watch(source, "a sum of a million floats", sum_of(1_000_000))
        compiler, began = run_json("info")["compiler"], time.monotonic()
        subprocess.run([compiler["nvcc"], "-ccbin", compiler["host_compiler"], source, "-o", Path(name) / "built"], check=True)
        print(f"  nvcc builds it in {time.monotonic() - began:.1f} s, so that is {judged / (time.monotonic() - began):.1f}x")
        watch(source, "a sum of 100 million floats", sum_of(100_000_000))
        watch(source, "10,000 sums of 1,000 floats", sum_of(1000, 10_000))
        watch(source, "a tiled product of side 1,024", PRODUCT + MAIN.format(side=1024, count=1024 * 1024, expected="n",
                                                                             launch="product<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, b, c, n);"))
