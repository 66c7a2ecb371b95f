// A shuffle reads another lane's register. So a warp's tree needs no shared memory and
// no barrier, and the block waits only once, for the warps' sums.
#include "cuda/dialect/dialect.cuh"

namespace {

// Lane 0 ends with the sum of all 32.
__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0u, value, distance);
  return value;
}

__global__ void reduce(const float* x, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own = i < n ? x[i] : 0;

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
  Config config = {job.grid_or(pieces(n, job.block.x)), job.block};
  job.launch<reduce>("reduce", config, job.input<float>(), job.output<float>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "Warp shuffles: the tree moves into registers.",
                  .block = {256}, .rules = only_x(32, 32),
                  .footprint = {Footprint::Shape::run});

}  // namespace
