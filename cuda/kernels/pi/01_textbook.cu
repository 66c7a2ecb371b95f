// Each thread adds up its own strips, and then adds its sum to the total. What one
// directive asks for in OpenACC has to be spelt out here.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void add_strips(double* pi, int n) {
  double sum = 0;
  for (int i = thread_in_grid(); i < n; i += threads_in_grid()) {
    double x = (i + .5) / n;
    sum += 4 / (1 + x * x);
  }
  atomicAdd(pi, sum / n);
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<double>(), 1);
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(n));
  job.launch<add_strips>("add_strips", {grid, job.block}, job.output<double>(), n);
}

WARPGLASS_VARIANT(
    launch, .lesson = "A sum for each thread, and an atomic to join them.",
    .block = {256}, .strides = true,
    .steps = [](const warpglass::Work& work) { return work.setting("n"); },
    .doubles = true, .best_emulated = true);

}  // namespace
