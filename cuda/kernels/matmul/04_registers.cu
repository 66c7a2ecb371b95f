// With one cell a thread, each multiplication needs two loads from shared memory. With
// 4 x 4 cells, eight loads into registers serve sixteen multiplications.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int cells = 4;  // each way
constexpr int depth = 16;

// Zero beyond the edges.
__device__ float load(const float* matrix, int row, int column, int rows, int columns) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

__global__ void __launch_bounds__(1024)
    multiply(const float* a, const float* b, float* out, int m, int n, int k) {
  __shared__ float a_tile[32 * cells][depth + 1];  // padded, against bank conflicts
  alignas(16) __shared__ float b_tile[depth][32 * cells];
  int width = blockDim.x * cells;
  int height = blockDim.y * cells;
  int left = blockIdx.x * width;
  int top = blockIdx.y * height;

  float sums[cells][cells] = {};
  for (int start = 0; start < k; start += depth) {
    for (int y = threadIdx.y; y < height; y += blockDim.y) {
      for (int i = threadIdx.x; i < depth; i += blockDim.x)
        a_tile[y][i] = load(a, top + y, start + i, m, k);
    }
    for (int i = threadIdx.y; i < depth; i += blockDim.y) {
      for (int x = threadIdx.x; x < width; x += blockDim.x)
        b_tile[i][x] = load(b, start + i, left + x, k, n);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      float from_a[cells];
      float from_b[cells];
      for (int y = 0; y < cells; ++y) from_a[y] = a_tile[threadIdx.y * cells + y][i];
      for (int x = 0; x < cells; ++x) from_b[x] = b_tile[i][threadIdx.x * cells + x];
      for (int cell = 0; cell < cells * cells; ++cell)
        sums[cell / cells][cell % cells] += from_a[cell / cells] * from_b[cell % cells];
    }
    __syncthreads();
  }

  for (int cell = 0; cell < cells * cells; ++cell) {
    int row = top + threadIdx.y * cells + cell / cells;
    int column = left + threadIdx.x * cells + cell % cells;
    if (row < m && column < n) out[row * n + column] = sums[cell / cells][cell % cells];
  }
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  dim3 tile = {job.block.x * cells, job.block.y * cells, depth};
  Config config = {job.grid_or(pieces(n, tile.x), pieces(m, tile.y)), job.block, 0,
                   tile};
  job.launch<multiply>("multiply", config, job.buffer<float>("a"),
                       job.buffer<float>("b"), job.output<float>(), m, n, k);
}

WARPGLASS_VARIANT(launch, .lesson = "Register tiles: 4 x 4 cells a thread.",
                  .rules = {.max_block = {32, 32, 1}},
                  .footprint = {Footprint::Shape::tile, cells, cells},
                  .steps = steps_for_product<32>);

}  // namespace
