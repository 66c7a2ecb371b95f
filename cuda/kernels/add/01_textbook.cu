// A thread for each sum. The last block may have threads with no number, so each
// checks.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void add(const float* a, const float* b, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void launch(const Job& job) {
  int n = job.setting("n");
  dim3 grid = job.grid_or(pieces(n, job.block.x));
  job.launch<add>("add", {grid, job.block}, job.buffer<float>("a"),
                  job.buffer<float>("b"), job.output<float>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "One thread a number.", .block = {256},
                  .rules = only_x(), .footprint = {Footprint::Shape::run});

}  // namespace
