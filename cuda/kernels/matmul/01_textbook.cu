// A thread for each cell of the product: a row of a times a column of b. Here x counts
// the rows, so neighbouring threads read addresses that are a whole row apart.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void multiply(const float* a, const float* b, float* out, int m, int n,
                         int k) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  out[row * n + column] = sum;
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  Config config = {job.grid_or(pieces(m, job.block.x), pieces(n, job.block.y)),
                   job.block,
                   0,
                   {job.block.y, job.block.x}};
  job.launch<multiply>("multiply", config, job.buffer<float>("a"),
                       job.buffer<float>("b"), job.output<float>(), m, n, k);
}

WARPGLASS_VARIANT(launch, .lesson = "One thread a cell. A warp runs down a column.",
                  .block = {32, 8}, .footprint = {Footprint::Shape::tile},
                  .steps = steps_for_product<1>);

}  // namespace
