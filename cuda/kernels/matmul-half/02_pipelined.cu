// Tensor cores are so fast that feeding them is the whole problem. Each warp keeps
// 64 x 32 sums in registers, and uses the instruction mma.sync itself. Copies run two
// tiles ahead of the arithmetic. cuda/dialect/tensor.cuh has the instructions.
#include "cuda/dialect/dialect.cuh"
#include "cuda/dialect/tensor.cuh"

namespace {

constexpr int side = 128;
constexpr int depth = 32;
constexpr int stages = 3;

// The padding puts the eight rows of each small matrix into different banks.
struct Tiles {
  half a[side][depth + 8];
  half b[depth][side + 8];
};

// Zeros beyond the edges. A 16-byte copy needs an address that is a multiple of 16.
__device__ void copy_eight(half* to, const half* matrix, int row, int column, int rows,
                           int columns) {
  if (row < rows && column < columns && columns % 8 == 0) {
    start_copy(to, matrix + row * columns + column);
    return;
  }
  for (int i = 0; i < 8; ++i)
    to[i] = row < rows && column + i < columns ? matrix[row * columns + column + i]
                                               : __ushort_as_half(0);
}

__global__ void __launch_bounds__(256)
    multiply(const half* a, const half* b, float* out, int m, int n, int k) {
  auto* tiles = dynamic_shared<Tiles>();
  int top = blockIdx.y * side;
  int left = blockIdx.x * side;
  auto fetch = [&](int step) {
    Tiles& to = tiles[step % stages];
    int start = step * depth;
    for (int i = threadIdx.x; i < side * depth / 8 && start < k; i += 256) {
      copy_eight(&to.a[i / 4][i % 4 * 8], a, top + i / 4, start + i % 4 * 8, m, k);
      copy_eight(&to.b[i / 16][i % 16 * 8], b, start + i / 16, left + i % 16 * 8, k, n);
    }
    end_copy_group();
  };

  int lane = threadIdx.x % 32;
  int y = threadIdx.x / 128 * 64;  // of the warp's cells
  int x = threadIdx.x / 32 % 4 * 32;
  float sums[4][4][4] = {};
  for (int step = 0; step < stages - 1; ++step) fetch(step);
  for (int step = 0; step * depth < k; ++step) {
    wait_for_copies<stages - 2>();
    __syncthreads();
    fetch(step + stages - 1);
    const Tiles& now = tiles[step % stages];
#pragma unroll
    for (int i = 0; i < depth; i += 16) {
      unsigned from_b[2][4];
      load_matrices<true>(from_b[0], &now.b[i + lane % 16][x + lane / 16 * 8]);
      load_matrices<true>(from_b[1], &now.b[i + lane % 16][x + 16 + lane / 16 * 8]);
#pragma unroll
      for (int down = 0; down < 4; ++down) {
        unsigned from_a[4];
        load_matrices<false>(from_a,
                             &now.a[y + down * 16 + lane % 16][i + lane / 16 * 8]);
#pragma unroll
        for (int across = 0; across < 4; ++across)
          multiply_add(sums[down][across], from_a, &from_b[across / 2][across % 2 * 2]);
      }
    }
  }

  // Of each 16 x 8 tile, a lane has two neighbouring cells in each of two rows.
#pragma unroll
  for (int cell = 0; cell < 64; ++cell) {
    int row = top + y + cell / 16 * 16 + cell / 2 % 2 * 8 + lane / 4;
    int column = left + x + cell / 4 % 4 * 8 + lane % 4 * 2 + cell % 2;
    if (row < m && column < n)
      out[row * n + column] = sums[cell / 16][cell / 4 % 4][cell % 4];
  }
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  Config config = {job.grid_or(pieces(n, side), pieces(m, side)),
                   job.block,
                   stages * sizeof(Tiles),
                   {side, side, depth}};
  job.launch<multiply>("multiply", config, job.buffer<half>("a"), job.buffer<half>("b"),
                       job.output<float>(), m, n, k);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "mma.sync, with copies that run ahead in a pipeline.",
                  .block = {256}, .rules = {.min_block = {256}, .max_block = {256}},
                  .footprint = {Footprint::Shape::tile},
                  .steps = steps_for_product<128>, .least_architecture = 75);

}  // namespace
