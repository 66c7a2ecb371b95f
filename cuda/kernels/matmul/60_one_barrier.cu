// A trap. The block waits until the tiles are loaded, but not until they are used. A
// fast warp loads the next tiles while a slow one still reads these.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int depth = 32;

__global__ void multiply(const float* a, const float* b, float* out, int m, int n,
                         int k) {
  __shared__ float a_tile[32][depth];
  __shared__ float b_tile[depth][32];
  int x = threadIdx.x;
  int y = threadIdx.y;
  int column = blockIdx.x * blockDim.x + x;
  int row = blockIdx.y * blockDim.y + y;

  float sum = 0;
  for (int start = 0; start < k; start += depth) {
    // Beyond the matrices' edges, the tiles get zeros.
    for (int i = x; i < depth; i += blockDim.x)
      a_tile[y][i] = row < m && start + i < k ? a[row * k + start + i] : 0;
    for (int i = y; i < depth; i += blockDim.y)
      b_tile[i][x] = column < n && start + i < k ? b[(start + i) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < depth; ++i) sum += a_tile[y][i] * b_tile[i][x];
  }
  if (row < m && column < n) out[row * n + column] = sum;
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  Config config = {job.grid_or(pieces(n, job.block.x), pieces(m, job.block.y)),
                   job.block,
                   0,
                   {job.block.x, job.block.y, depth}};
  job.launch<multiply>("multiply", config, job.buffer<float>("a"),
                       job.buffer<float>("b"), job.output<float>(), m, n, k);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "No second barrier: tiles are overwritten while in use.",
                  .kind = Kind::trap, .block = {32, 32},
                  .rules = {.max_block = {32, 32, 1}},
                  .footprint = {Footprint::Shape::tile}, .steps = steps_for_product<8>,
                  .fix = "tiled", .races = true);

}  // namespace
