// Each block adds its numbers in a tree: pairs, then pairs of pairs. The threads that
// still work are spread over all warps, so every warp stays busy with few lanes.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void reduce(const float* x, float* sum, int n) {
  __shared__ float tree[1024];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tree[t] = i < n ? x[i] : 0;
  __syncthreads();

  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    if (t % (2 * stride) == 0 && t + stride < blockDim.x) tree[t] += tree[t + stride];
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

WARPGLASS_VARIANT(launch, .lesson = "A tree of interleaved pairs. Its warps diverge.",
                  .block = {256}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run});

}  // namespace
