// One launch, and each value is loaded once and used many times from a register. A
// thread first blurs 16 rows of one column into shared memory, then 8 neighbours of
// one row out of it. The radius is a template parameter, so that every loop unrolls.
#include "core/ops/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int rows = 16;
constexpr int run = 8;
constexpr int pitch = rows + 1;  // odd, against bank conflicts

// Converting is slow. Placed in the middle of a float's bits, a byte b reads as
// 32768 + b; the weights sum to 1, so the answer comes out in the same place.
__device__ float4 unpack(unsigned p) {
  auto channel = [p](unsigned c) { return __uint_as_float(__byte_perm(p, 0x47000000, 0x7404 | c << 4)); };
  return {channel(0), channel(1), channel(2), channel(3)};
}

__device__ unsigned pack(float4 v) {
  return __byte_perm(__byte_perm(__float_as_uint(v.x), __float_as_uint(v.y), 0x51), __byte_perm(__float_as_uint(v.z), __float_as_uint(v.w), 0x51), 0x5410);
}

// Adds value(i) to each of the Count sums that has it under its window.
template <int Radius, int Count, class Value>
__device__ void convolve(float4 (&sums)[Count], const float* weights, float start, Value value) {
#pragma unroll
  for (float4& sum : sums) sum = {start, start, start, start};
#pragma unroll
  for (int i = 0; i < Count + 2 * Radius; ++i) {
    float4 v = value(i);
#pragma unroll
    for (int j = 0; j < Count; ++j) {
      if (i < j || i > j + 2 * Radius) continue;
      float w = weights[i - j];
      float4& sum = sums[j];
      sum = {sum.x + w * v.x, sum.y + w * v.y, sum.z + w * v.z, sum.w + w * v.w};
    }
  }
}

template <int Radius>
__global__ void blur(const unsigned* __restrict__ in, unsigned* __restrict__ out, int width, int height, warpglass::Gaussian gaussian) {
  auto* tile = dynamic_shared<float4>();  // column by column
  int tile_width = (blockDim.x - 2 * Radius) / run * run;
  int left = blockIdx.x * tile_width;
  int top = blockIdx.y * rows;
  int t = threadIdx.x;

  const unsigned* column = in + clamp(left + t - Radius, width);
  unsigned loaded[rows + 2 * Radius];  // all loads first, so that they overlap
#pragma unroll
  for (int i = 0; i < rows + 2 * Radius; ++i) loaded[i] = column[clamp(top + i - Radius, height) * width];
  float4 down[rows];
  convolve<Radius>(down, gaussian.weights, 0, [&](int i) { return unpack(loaded[i]); });
#pragma unroll
  for (int i = 0; i < rows; ++i) tile[t * pitch + i] = down[i];
  __syncthreads();

  // Each thread has two runs, eight rows apart.
  int first = t / 8 * run * pitch + t % 8;
  unsigned results[2][run];
  bool has_runs = t / 8 * run < tile_width;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    if (!has_runs) break;
    float4 across[run];
    convolve<Radius>(across, gaussian.weights, .5f, [&](int i) { return tile[first + 8 * half + i * pitch]; });
#pragma unroll
    for (int i = 0; i < run; ++i) results[half][i] = pack(across[i]);
  }
  __syncthreads();

  // Back through shared memory, so that a warp stores neighbouring pixels.
  auto* packed = dynamic_shared<unsigned>();
#pragma unroll
  for (int i = 0; i < 2 * run; ++i) {
    if (has_runs) packed[first + 8 * (i / run) + i % run * pitch] = results[i / run][i % run];
  }
  __syncthreads();
  if (t >= tile_width || left + t >= width) return;
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    if (top + i < height) out[(top + i) * width + left + t] = packed[t * pitch + i];
  }
}

// The smallest compiled radius that is large enough; its spare weights are zero.
template <int Radius, int... Larger>
void launch_from(const Job& job) {
  if constexpr (sizeof...(Larger) > 0) {
    if (job.setting("radius") > Radius) return launch_from<Larger...>(job);
  }
  unsigned tile_width = job.block.x > 2 * Radius + run ? (job.block.x - 2 * Radius) / run * run : run;
  dim3 grid = job.grid_or(pieces(job.width, tile_width), pieces(job.height, rows));
  job.launch<blur<Radius>>("blur", {grid, job.block, sizeof(float4) * pitch * job.block.x, {tile_width, rows}}, job.in_words, job.out_words, job.width, job.height, warpglass::Gaussian(job.work(), Radius));
}

void launch(const Job& job) { launch_from<2, 4, 7, 10, 16, 32>(job); }

WARPGLASS_VARIANT(launch, .lesson = "Fused and register-tiled: one launch, few loads.", .block = {128}, .rules = {.min_block = {96, 1, 1}, .max_block = {512, 1, 1}, .block_x_multiple = 32}, .footprint = {Footprint::Shape::tile});

}  // namespace
