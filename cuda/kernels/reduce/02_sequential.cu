// The upper half is added to the lower half. The threads that still work are now
// neighbours, so whole warps have nothing to do, and the others do not diverge.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void reduce(const float* x, float* sum, int n) {
  __shared__ float tree[1024];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tree[t] = i < n ? x[i] : 0;
  __syncthreads();

  // Rounding the half up makes it work for a block of any size.
  for (int count = blockDim.x; count > 1; count = (count + 1) / 2) {
    int half = (count + 1) / 2;
    if (t + half < count) tree[t] += tree[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(sum, tree[0]);
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.zero(job.output<float>(), 1);
  Config config = {job.grid_or(pieces(n, job.block.x)), job.block};
  job.launch<reduce>("reduce", config, job.input<float>(), job.output<float>(), n);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Sequential addressing: the busy threads stay together.",
                  .block = {256}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run});

}  // namespace
