// Each block counts into bins of its own, in shared memory, where atomics are fast. It
// goes to the global counters only once for each bin.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void count(const unsigned char* x, int* counts, int n) {
  __shared__ int bins[256];
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();

  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[x[i]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
    if (bins[bin] != 0) atomicAdd(&counts[bin], bins[bin]);
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<int>(), 256);
  dim3 grid = job.grid_or(pieces(n, job.block.x));
  job.launch<count>("count", {grid, job.block}, job.input<unsigned char>(),
                    job.output<int>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "Private bins for each block, in shared memory.",
                  .block = {1024}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run});

}  // namespace
