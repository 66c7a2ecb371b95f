// Clearing and merging the bins costs the same however little a block counts. So few
// blocks now count many bytes each, and load 16 at a time.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void count(const unsigned char* x, int* counts, int n) {
  __shared__ int bins[256];
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();

  auto count_four = [&](unsigned word) {
    for (int shift = 0; shift < 32; shift += 8)
      atomicAdd(&bins[word >> shift & 255], 1);
  };
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
#pragma unroll 2
  for (int i = first; i < n / 16; i += stride) {
    uint4 bytes = reinterpret_cast<const uint4*>(x)[i];
    count_four(bytes.x);
    count_four(bytes.y);
    count_four(bytes.z);
    count_four(bytes.w);
  }
  for (int i = n / 16 * 16 + first; i < n; i += stride) atomicAdd(&bins[x[i]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
    if (bins[bin] != 0) atomicAdd(&counts[bin], bins[bin]);
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<int>(), 256);
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(pieces(n, 32)));
  job.launch<count>("count", {grid, job.block}, job.input<unsigned char>(),
                    job.output<int>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "Coarsening: few blocks, so few bins to merge.",
                  .block = {512}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run, 16}, .strides = true);

}  // namespace
