// Lanes that add to the same bank of shared memory take turns. With a copy of each bin
// for each lane, lane i only ever touches bank i, whatever the bytes are.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void count(const unsigned char* x, int* counts, int n) {
  __shared__ int bins[256][32];
  for (int i = threadIdx.x; i < 256 * 32; i += blockDim.x) bins[i / 32][i % 32] = 0;
  __syncthreads();

  int lane = threadIdx.x % 32;
  auto count_four = [&](unsigned word) {
    for (int shift = 0; shift < 32; shift += 8)
      atomicAdd(&bins[word >> shift & 255][lane], 1);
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
  for (int i = n / 16 * 16 + first; i < n; i += stride) atomicAdd(&bins[x[i]][lane], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) {
    int sum = 0;
    for (int i = 0; i < 32; ++i) sum += bins[bin][(lane + i) % 32];
    if (sum != 0) atomicAdd(&counts[bin], sum);
  }
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<int>(), 256);
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(pieces(n, 32)));
  job.launch<count>("count", {grid, job.block}, job.input<unsigned char>(),
                    job.output<int>(), n);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "A copy of the bins for each lane: no bank conflicts.",
                  .block = {1024}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run, 16}, .strides = true);

}  // namespace
