// Copies by way of other threads' shared memory, so the result is right only if barriers hold.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void copy(const unsigned* in, unsigned* out, int pixels) {
  __shared__ unsigned fixed[1024];
  __shared__ unsigned arrivals;
  auto* dynamic = dynamic_shared<unsigned>();
  int self = thread_in_block();
  int first = block_in_grid() * threads_in_block();
  int count = min(threads_in_block(), pixels - first);

  if (self == 0) arrivals = 0;
  if (self < count) fixed[self] = in[first + self];
  __syncthreads();
  atomicAdd(&arrivals, 1U);
  if (self < count) dynamic[self] = fixed[count - 1 - self];
  __syncthreads();
  if (self < count && arrivals == threads_in_block()) out[first + self] = dynamic[count - 1 - self];
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.pixels(), job.block_threads()));
  job.launch<copy>("copy", {grid, job.block, job.block_threads() * sizeof(unsigned)}, job.in_words,
                   job.out_words, job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "Tests barriers.", .footprint = {Footprint::Shape::run});

}  // namespace
