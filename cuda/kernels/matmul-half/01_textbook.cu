// A tensor core multiplies small matrices, for a whole warp at once. With wmma, each
// warp owns 16 x 16 cells. A fragment is such a tile, spread over the warp's registers.
// The tiles pass through shared memory, where zeros fill them up at the matrices'
// edges.
#include "cuda/dialect/dialect.cuh"
#include "cuda/dialect/tensor.cuh"

namespace {

constexpr int most = 64;  // cells of a block, each way

__global__ void multiply(const half* a, const half* b, float* out, int m, int n,
                         int k) {
  alignas(32) __shared__ half a_tile[most][16];
  alignas(32) __shared__ half b_tile[16][most + 16];
  alignas(32) __shared__ float out_tile[most][most];
  int width = blockDim.x / 32 * 16;
  int height = blockDim.y * 16;
  int left = blockIdx.x * width;
  int top = blockIdx.y * height;
  int x = threadIdx.x / 32 * 16;  // of the warp's cells
  int y = threadIdx.y * 16;
  auto load = [](const half* matrix, int row, int column, int rows, int columns) {
    return row < rows && column < columns ? matrix[row * columns + column]
                                          : __ushort_as_half(0);
  };

  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int start = 0; start < k; start += 16) {
    for (int i = thread_in_block(); i < height * 16; i += threads_in_block())
      a_tile[i / 16][i % 16] = load(a, top + i / 16, start + i % 16, m, k);
    for (int i = thread_in_block(); i < 16 * width; i += threads_in_block())
      b_tile[i / width][i % width] = load(b, start + i / width, left + i % width, k, n);
    __syncthreads();
    wmma::load_matrix_sync(from_a, &a_tile[y][0], 16);
    wmma::load_matrix_sync(from_b, &b_tile[0][x], most + 16);
    wmma::mma_sync(sums, from_a, from_b, sums);
    __syncthreads();
  }

  wmma::store_matrix_sync(&out_tile[y][x], sums, most, wmma::mem_row_major);
  __syncthreads();
  for (int i = thread_in_block(); i < height * width; i += threads_in_block()) {
    int row = top + i / width;
    int column = left + i % width;
    if (row < m && column < n) out[row * n + column] = out_tile[i / width][i % width];
  }
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  dim3 tile = {pieces(job.block.x, 32) * 16, job.block.y * 16, 16};
  Config config = {job.grid_or(pieces(n, tile.x), pieces(m, tile.y)), job.block, 0,
                   tile};
  job.launch<multiply>("multiply", config, job.buffer<half>("a"), job.buffer<half>("b"),
                       job.output<float>(), m, n, k);
}

WARPGLASS_VARIANT(
    launch, .lesson = "wmma: a warp multiplies 16 x 16 tiles on a tensor core.",
    .block = {128, 4},
    .rules = {.min_block = {32}, .max_block = {128, 4, 1}, .block_x_multiple = 32},
    .footprint = {Footprint::Shape::tile}, .steps = steps_for_product<32>,
    .best_emulated = true, .least_architecture = 70);

}  // namespace
