// Only x and y have changed places. A warp now reads neighbouring numbers of b, and all
// its lanes share one number of a.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void multiply(const float* a, const float* b, float* out, int m, int n,
                         int k) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  out[row * n + column] = sum;
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  Config config = {job.grid_or(pieces(n, job.block.x), pieces(m, job.block.y)),
                   job.block};
  job.launch<multiply>("multiply", config, job.buffer<float>("a"),
                       job.buffer<float>("b"), job.output<float>(), m, n, k);
}

WARPGLASS_VARIANT(launch, .lesson = "Coalesced: a warp runs along a row.",
                  .block = {32, 8}, .footprint = {Footprint::Shape::tile},
                  .steps = steps_for_product<4>);

}  // namespace
