// The atomics took longer than the arithmetic. A warp now joins its 32 sums in
// registers first, and the division by n has become a multiplication.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void add_strips(double* pi, int n, double strip) {
  double sum = 0;
  for (int i = thread_in_grid(); i < n; i += threads_in_grid()) {
    double x = (i + .5) * strip;
    sum += 4 / (1 + x * x);
  }
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0u, sum, distance);
  if (thread_in_block() % warpSize == 0) atomicAdd(pi, sum * strip);
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<double>(), 1);
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(n));
  job.launch<add_strips>("add_strips", {grid, job.block}, job.output<double>(), n,
                         1. / n);
}

WARPGLASS_VARIANT(
    launch, .lesson = "A reduction by warp shuffles: one atomic a warp.",
    .block = {256}, .rules = {.block_x_multiple = 32}, .strides = true,
    .steps = [](const warpglass::Work& work) { return work.setting("n"); },
    .doubles = true);

}  // namespace
