// A block owns 128 x 128 cells, each of its eight warps 64 x 32, and each thread 8 x 8.
// A warp's lanes then share most of what they read. There are two sets of tiles: while
// the block multiplies one, the next is on its way from global memory.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int side = 128;
constexpr int depth = 16;

struct alignas(16) Tiles {
  float a[depth][side + 4];  // turned, so that four rows are one load
  float b[depth][side];
};

// Zeros beyond the edges. A 16-byte load needs an address that is a multiple of 16.
template <bool Aligned>
__device__ float4 load_four(const float* matrix, int row, int column, int rows,
                            int columns) {
  if (row >= rows || column >= columns) return make_float4(0, 0, 0, 0);
  const float* at = matrix + row * columns + column;
  if (Aligned) return *reinterpret_cast<const float4*>(at);
  int left = columns - column;
  return make_float4(at[0], left > 1 ? at[1] : 0, left > 2 ? at[2] : 0,
                     left > 3 ? at[3] : 0);
}

__device__ float4& four_at(float& first) { return reinterpret_cast<float4&>(first); }

template <bool Aligned>
__global__ void __launch_bounds__(256, 2)
    multiply(const float* a, const float* b, float* out, int m, int n, int k) {
  __shared__ Tiles tiles[2];
  int t = threadIdx.x;
  int top = blockIdx.y * side;
  int left = blockIdx.x * side;
  float4 next_a[2];
  float4 next_b[2];
  auto fetch = [&](int start) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      next_a[i] = load_four<Aligned>(a, top + t / 2, start + t % 2 * 4 + i * 8, m, k);
      next_b[i] =
          load_four<Aligned>(b, start + t / 32 + i * 8, left + t % 32 * 4, k, n);
    }
  };
  auto keep = [&](Tiles& to) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      int at = t % 2 * 4 + i * 8;
      to.a[at][t / 2] = next_a[i].x;
      to.a[at + 1][t / 2] = next_a[i].y;
      to.a[at + 2][t / 2] = next_a[i].z;
      to.a[at + 3][t / 2] = next_a[i].w;
      four_at(to.b[t / 32 + i * 8][t % 32 * 4]) = next_b[i];
    }
  };

  // A thread has four squares of 4 x 4 cells: 32 rows and 16 columns apart.
  int y = t / 128 * 64 + t % 32 / 4 * 4;
  int x = t / 32 % 4 * 32 + t % 4 * 4;
  float sums[8][8] = {};
  fetch(0);
  keep(tiles[0]);
  __syncthreads();
  for (int start = 0; start < k; start += depth) {
    int now = start / depth % 2;
    fetch(start + depth);
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      alignas(16) float from_a[8];
      alignas(16) float from_b[8];
      four_at(from_a[0]) = four_at(tiles[now].a[i][y]);
      four_at(from_a[4]) = four_at(tiles[now].a[i][y + 32]);
      four_at(from_b[0]) = four_at(tiles[now].b[i][x]);
      four_at(from_b[4]) = four_at(tiles[now].b[i][x + 16]);
      // To and fro, so that each product shares a register with the one before it.
#pragma unroll
      for (int cell = 0; cell < 64; ++cell) {
        int column = cell / 8 % 2 == 0 ? cell % 8 : 7 - cell % 8;
        sums[cell / 8][column] += from_a[cell / 8] * from_b[column];
      }
    }
    keep(tiles[1 - now]);
    __syncthreads();
  }

  // A 16-byte store would tie four sums to four neighbouring registers. That slows the
  // loop.
#pragma unroll
  for (int cell = 0; cell < 64; ++cell) {
    int row = top + y + cell / 32 * 32 + cell / 8 % 4;
    int column = left + x + cell % 8 / 4 * 16 + cell % 4;
    if (row < m && column < n) out[row * n + column] = sums[cell / 8][cell % 8];
  }
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  const auto* a = job.buffer<float>("a");
  const auto* b = job.buffer<float>("b");
  auto* out = job.output<float>();
  Config config = {
      job.grid_or(pieces(n, side), pieces(m, side)), job.block, 0, {side, side, depth}};
  if (n % 4 == 0 && k % 4 == 0) {
    job.launch<multiply<true>>("multiply", config, a, b, out, m, n, k);
  } else {
    job.launch<multiply<false>>("multiply", config, a, b, out, m, n, k);
  }
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Warp tiles, and double buffering to hide the loads.",
                  .block = {256}, .rules = {.min_block = {256}, .max_block = {256}},
                  .footprint = {Footprint::Shape::tile},
                  .steps = steps_for_product<64>);

}  // namespace
