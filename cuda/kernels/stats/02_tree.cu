// A block adds up its own pixels first, halving the number of partial sums in shared
// memory at each step. One thread a block is left to queue at the totals.
#include "core/operations/totals.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

using warpglass::Totals;

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void add_up(const uchar4* in, Totals* totals, int pixels) {
  Totals own = {};
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    unsigned value = luma(in[i]);
    own = {own.sum + value, own.squares + value * value};
  }

  auto* partial = dynamic_shared<Totals>();
  int self = thread_in_block();
  partial[self] = own;
  for (int count = threads_in_block(); count > 1; count = pieces(count, 2)) {
    __syncthreads();
    int other = self + pieces(count, 2);
    if (other < count) {
      partial[self].sum += partial[other].sum;
      partial[self].squares += partial[other].squares;
    }
  }
  if (self == 0) {
    atomicAdd(&totals->sum, partial[0].sum);
    atomicAdd(&totals->squares, partial[0].squares);
  }
}

void launch(const Job& job) {
  auto* totals = job.output<Totals>();
  job.zero(totals, 1);
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(job.pixels()));
  job.launch<add_up>("add_up", {grid, job.block, sizeof(Totals) * job.block_threads()},
                     job.in, totals, job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "A tree in shared memory: one atomic a block.",
                  .block = {256}, .strides = true, .best_emulated = true);

}  // namespace
