// One launch, and each value is loaded once and used many times from a register. A
// thread first blurs 16 rows of one column into shared memory, then 8 neighbours of
// one row out of it. The radius is a template parameter, so that every loop unrolls.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int rows = 16;
constexpr int run = 8;
constexpr int pitch = rows + 1;  // odd, against bank conflicts

template <int Radius>
struct Weights {
  float across[2 * Radius + 1];
  unsigned down[2 * Radius + 2];  // weights i - 1 and i side by side, in 32,768ths
};

// Converting is slow. Between 32768 and 33024, a float's second byte is its whole part.
__device__ unsigned pack(float4 v) {
  return __byte_perm(__byte_perm(__float_as_uint(v.x), __float_as_uint(v.y), 0x51),
                     __byte_perm(__float_as_uint(v.z), __float_as_uint(v.w), 0x51),
                     0x5410);
}

// __dp2a multiplies two rows' bytes at once. The sums start as the bits of 256.f, whose
// last place is worth 1/32768, so they end as floats: 256 plus the blurred value.
template <int Radius>
__device__ void blur_down(const unsigned (&column)[rows + 2 * Radius],
                          const unsigned* weights, uint4* results) {
  uint4 sums[rows];
#pragma unroll
  for (uint4& sum : sums) sum = {0x43800000, 0x43800000, 0x43800000, 0x43800000};
#pragma unroll
  for (int i = 0; i < rows + 2 * Radius; i += 2) {
    unsigned rg = __byte_perm(column[i], column[i + 1], 0x5140);
    unsigned ba = __byte_perm(column[i], column[i + 1], 0x7362);
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      if (i + 1 < j || i > j + 2 * Radius) continue;
      unsigned w = weights[i + 1 - j];
      sums[j] = {__dp2a_lo(w, rg, sums[j].x), __dp2a_hi(w, rg, sums[j].y),
                 __dp2a_lo(w, ba, sums[j].z), __dp2a_hi(w, ba, sums[j].w)};
    }
  }
#pragma unroll
  for (int j = 0; j < rows; ++j) results[j] = sums[j];
}

template <int Radius>
__device__ void blur_across(const float4* row, const float* weights,
                            unsigned* results) {
  constexpr float start = 32768 - 256 + .5f;
  float4 sums[run];
#pragma unroll
  for (float4& sum : sums) sum = {start, start, start, start};
#pragma unroll
  for (int i = 0; i < run + 2 * Radius; ++i) {
    float4 v = row[i * pitch];
#pragma unroll
    for (int j = 0; j < run; ++j) {
      if (i < j || i > j + 2 * Radius) continue;
      float w = weights[i - j];
      sums[j] = {sums[j].x + w * v.x, sums[j].y + w * v.y, sums[j].z + w * v.z,
                 sums[j].w + w * v.w};
    }
  }
#pragma unroll
  for (int j = 0; j < run; ++j) results[j] = pack(sums[j]);
}

template <int Radius>
__global__ void blur(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                     int width, int height, Weights<Radius> weights) {
  int tile_width = (blockDim.x - 2 * Radius) / run * run;
  int left = blockIdx.x * tile_width;
  int top = blockIdx.y * rows;
  int t = threadIdx.x;

  unsigned column[rows + 2 * Radius];  // all loads first, so that they overlap
#pragma unroll
  for (int i = 0; i < rows + 2 * Radius; ++i)
    column[i] =
        in[clamp(top + i - Radius, height) * width + clamp(left + t - Radius, width)];
  blur_down<Radius>(column, weights.down, dynamic_shared<uint4>() + t * pitch);
  __syncthreads();

  // The tile lies column by column. Each thread takes two runs, eight rows apart.
  int first = t / 8 * run * pitch + t % 8;
  bool has_runs = t / 8 * run < tile_width;
  unsigned results[2 * run];
  if (has_runs) {
    blur_across<Radius>(dynamic_shared<float4>() + first, weights.across, results);
    blur_across<Radius>(dynamic_shared<float4>() + first + 8, weights.across,
                        results + run);
  }
  __syncthreads();

  // Back through shared memory, so that a warp stores neighbouring pixels.
  auto* packed = dynamic_shared<unsigned>();
#pragma unroll
  for (int i = 0; i < 2 * run; ++i) {
    if (has_runs) packed[first + 8 * (i / run) + i % run * pitch] = results[i];
  }
  __syncthreads();
  if (t >= tile_width || left + t >= width) return;
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    if (top + i < height) out[(top + i) * width + left + t] = packed[t * pitch + i];
  }
}

template <int Radius>
Weights<Radius> make_weights(const warpglass::Gaussian& gaussian) {
  Weights<Radius> weights = {};
  double sum = 0;
  unsigned given = 0;
  for (int i = 0; i < gaussian.taps(); ++i) {
    sum += weights.across[i] = gaussian.weights[i];
    unsigned whole = llround(sum * 32768) - given;  // so that they add up exactly
    given += whole;
    weights.down[i] |= whole << 16;
    weights.down[i + 1] = whole;
  }
  return weights;
}

// The smallest compiled radius that is large enough; its spare weights are zero.
template <int Radius, int... Larger>
void launch_from(const Job& job) {
  if constexpr (sizeof...(Larger) > 0) {
    if (job.setting("radius") > Radius) {
      launch_from<Larger...>(job);
      return;
    }
  }
  unsigned tile_width =
      job.block.x > 2 * Radius + run ? (job.block.x - 2 * Radius) / run * run : run;
  dim3 grid = job.grid_or(pieces(job.width, tile_width), pieces(job.height, rows));
  job.launch<blur<Radius>>(
      "blur",
      {grid, job.block, sizeof(float4) * pitch * job.block.x, {tile_width, rows}},
      job.in_words, job.out_words, job.width, job.height,
      make_weights<Radius>(warpglass::Gaussian(job.work(), Radius)));
}

void launch(const Job& job) { launch_from<2, 4, 7, 10, 16, 32>(job); }

WARPGLASS_VARIANT(launch, .lesson = "Fused and register-tiled: one launch, few loads.",
                  .block = {128},
                  .rules = {.min_block = {96, 1, 1},
                            .max_block = {512, 1, 1},
                            .block_x_multiple = 32},
                  .footprint = {Footprint::Shape::tile}, .best_emulated = true,
                  .best_for_any_launch = true);

}  // namespace
