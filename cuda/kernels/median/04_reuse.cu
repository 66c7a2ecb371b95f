// Windows above each other share most of their rows. A thread walks down a column,
// sorts each row once, and merges the rows that two windows share once for both.
#include "core/operations/merge_network.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int rows = 6;  // for each thread

struct Halves {
  unsigned bits;
  __device__ Halves lower(Halves other) const { return {__vminu2(bits, other.bits)}; }
  __device__ Halves higher(Halves other) const { return {__vmaxu2(bits, other.bits)}; }
};

// Three values need no network: the middle one is what the other two leave of the sum.
__device__ Run<Halves, 3> sort(const Run<Halves, 3>& run) {
  auto [a, b, c] = run.at;
  Halves low = a.lower(b).lower(c);
  Halves high = c.higher(b).higher(a);
  return {{low, {a.bits + b.bits + c.bits - low.bits - high.bits}, high}};
}

template <int Radius, int Side = 2 * Radius + 1>
__device__ void column_medians(const unsigned (&pixels)[rows + 2 * Radius][Side],
                               int shift, unsigned (&medians)[rows]) {
  Run<Halves, Side> sorted[rows + 2 * Radius];
#pragma unroll
  for (int i = 0; i < rows + 2 * Radius; ++i) {
#pragma unroll
    for (int j = 0; j < Side; ++j) sorted[i].at[j] = {pixels[i][j] << shift};
    sorted[i] = sort(sorted[i]);
  }
#pragma unroll
  for (int i = 0; i < rows; i += 2) {
    auto shared = merge_all<Side - 1>(&sorted[i + 1]);
    medians[i] = median_of(shared, sorted[i]).bits;
    medians[i + 1] = median_of(shared, sorted[i + Side]).bits;
  }
}

template <int Radius>
__global__ void median(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                       int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int top = (blockIdx.y * blockDim.y + threadIdx.y) * rows;
  if (x >= width || top >= height) return;

  unsigned pixels[rows + 2 * Radius][2 * Radius + 1];
#pragma unroll
  for (int i = 0; i < rows + 2 * Radius; ++i) {
#pragma unroll
    for (int j = 0; j <= 2 * Radius; ++j) {
      pixels[i][j] =
          in[clamp(top + i - Radius, height) * width + clamp(x + j - Radius, width)];
    }
  }
  unsigned red_blue[rows];
  unsigned green_alpha[rows];
  column_medians<Radius>(pixels, 8, red_blue);
  column_medians<Radius>(pixels, 0, green_alpha);
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    if (top + i < height)
      out[(top + i) * width + x] = __byte_perm(red_blue[i], green_alpha[i], 0x7351);
  }
}

void launch(const Job& job) {
  Config config = {job.grid_of_tiles(1, rows), job.block};
  if (job.setting("radius") == 1) {
    job.launch<median<1>>("median", config, job.in_words, job.out_words, job.width,
                          job.height);
  } else {
    job.launch<median<2>>("median", config, job.in_words, job.out_words, job.width,
                          job.height);
  }
}

WARPGLASS_VARIANT(launch, .lesson = "Sorted rows are reused down a column.",
                  .block = {128}, .footprint = {Footprint::Shape::tile, 1, rows},
                  .best_emulated = true, .best_for_any_launch = true);

}  // namespace
