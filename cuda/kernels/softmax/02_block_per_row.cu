// A block shares a row, so its loads are coalesced, and the largest number and the sum
// are reductions. It is one launch, but it still reads the row three times.
#include "cuda/dialect/dialect.cuh"

namespace {

// Every thread gets the result for the whole block.
template <class Combine>
__device__ float combine_block(float value, Combine combine) {
  __shared__ float of_warp[32];
  for (int distance = 16; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(~0u, value, distance));
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < blockDim.x / 32; ++warp)
    value = combine(value, of_warp[warp]);
  return value;
}

__global__ void softmax(const float* x, float* out, int rows, int n) {
  if (blockIdx.x >= rows) return;
  x += blockIdx.x * n;
  out += blockIdx.x * n;

  float largest = x[0];
  for (int i = threadIdx.x; i < n; i += blockDim.x) largest = fmaxf(largest, x[i]);
  largest = combine_block(largest, [](float p, float q) { return fmaxf(p, q); });

  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += expf(x[i] - largest);
  sum = combine_block(sum, [](float p, float q) { return p + q; });

  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = expf(x[i] - largest) / sum;
}

void launch(const Job& job) {
  unsigned rows = job.setting("rows");
  unsigned n = job.setting("n");
  job.launch<softmax>("softmax", {job.grid_or(rows), job.block, 0, {n, 1}},
                      job.input<float>(), job.output<float>(), rows, n);
}

WARPGLASS_VARIANT(launch, .lesson = "A block for each row, with two reductions.",
                  .block = {256}, .rules = only_x(32, 32),
                  .footprint = {Footprint::Shape::tile});

}  // namespace
