// The tree costs far more than an addition. So each thread first adds many numbers by
// itself, 16 bytes at a time, and only as many blocks run as fill the GPU once.
#include "cuda/dialect/dialect.cuh"

namespace {

// Lane 0 ends with the sum of all 32.
__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0u, value, distance);
  return value;
}

__global__ void reduce(const float* x, float* sum, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  float own = first < n % 4 ? x[n - 1 - first] : 0;
#pragma unroll 4
  for (int i = first; i < n / 4; i += gridDim.x * blockDim.x) {
    float4 four = reinterpret_cast<const float4*>(x)[i];
    own += (four.x + four.y) + (four.z + four.w);
  }

  __shared__ float of_warp[32];
  int t = threadIdx.x;
  own = warp_sum(own);
  if (t % 32 == 0) of_warp[t / 32] = own;
  __syncthreads();
  if (t >= 32) return;
  own = warp_sum(t < blockDim.x / 32 ? of_warp[t] : 0);
  if (t == 0) atomicAdd(sum, own);
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<float>(), 1);
  Config config = {job.grid_or(job.blocks_to_fill_gpu(pieces(n, 16))), job.block};
  job.launch<reduce>("reduce", config, job.input<float>(), job.output<float>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "Coarsening: many numbers a thread, and few trees.",
                  .block = {512}, .rules = only_x(32, 32),
                  .footprint = {Footprint::Shape::run, 4}, .strides = true);

}  // namespace
