// Every thread adds its pixel to the two totals. Atomics make that right, but millions
// of additions to one address have to take turns.
#include "core/operations/totals.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

using warpglass::Totals;

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void add_up(const uchar4* in, Totals* totals, int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    unsigned long long value = luma(in[i]);
    atomicAdd(&totals->sum, value);
    atomicAdd(&totals->squares, value * value);
  }
}

void launch(const Job& job) {
  auto* totals = job.output<Totals>();
  job.zero(totals, 1);
  dim3 grid = job.grid_or(pieces(job.pixels(), job.block_threads()));
  job.launch<add_up>("add_up", {grid, job.block}, job.in, totals, job.pixels());
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Global atomics: every thread queues at one address.",
                  .block = {256}, .strides = true);

}  // namespace
