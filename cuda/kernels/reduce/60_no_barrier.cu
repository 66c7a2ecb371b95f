// A trap. Nothing makes a level of the tree wait for the level before, so a fast warp
// reads sums that a slow warp has not finished.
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
                  .lesson = "No barrier between the tree's levels: numbers get lost.",
                  .kind = Kind::trap, .block = {256}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run}, .fix = "sequential",
                  .races = true);

}  // namespace
