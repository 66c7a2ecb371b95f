// Two threads may meet the same value at once, so each addition has to be atomic. All
// threads of the GPU then queue for the same 256 counters.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void count(const unsigned char* x, int* counts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[x[i]], 1);
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<int>(), 256);
  dim3 grid = job.grid_or(pieces(n, job.block.x));
  job.launch<count>("count", {grid, job.block}, job.input<unsigned char>(),
                    job.output<int>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "An atomic in global memory for each byte.",
                  .block = {256}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run});

}  // namespace
