// Windows above each other share most of their rows. A thread walks down a column,
// sorts each row once, and merges the rows that two windows share once for both.
#include "core/ops/merge_network.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int rows = 8;  // for each thread

struct Halves {
  unsigned bits;
  __device__ Halves lower(Halves other) const { return {__vminu2(bits, other.bits)}; }
  __device__ Halves higher(Halves other) const { return {__vmaxu2(bits, other.bits)}; }
};

template <int Radius, int Side = 2 * Radius + 1>
__device__ void column_medians(const unsigned (&pixels)[rows + 2 * Radius][Side], int shift, unsigned (&medians)[rows]) {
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
__global__ void median(const unsigned* __restrict__ in, unsigned* __restrict__ out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int top = (blockIdx.y * blockDim.y + threadIdx.y) * rows;
  if (x >= width || top >= height) return;

  unsigned pixels[rows + 2 * Radius][2 * Radius + 1];
  auto load = [&](auto offset) {
#pragma unroll
    for (int i = 0; i < rows + 2 * Radius; ++i) {
      const unsigned* own = &in[clamp(top + i - Radius, height) * width + x];
#pragma unroll
      for (int j = 0; j <= 2 * Radius; ++j) pixels[i][j] = own[offset(j - Radius)];
    }
  };
  // Away from the edges the offsets are constants, and cost no instruction.
  if (x >= Radius && x < width - Radius) {
    load([](int dx) { return dx; });
  } else {
    load([&](int dx) { return clamp(x + dx, width) - x; });
  }
  unsigned red_blue[rows];
  unsigned green_alpha[rows];
  column_medians<Radius>(pixels, 8, red_blue);
  column_medians<Radius>(pixels, 0, green_alpha);
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    if (top + i < height) out[(top + i) * width + x] = __byte_perm(red_blue[i], green_alpha[i], 0x7351);
  }
}

void launch(const Job& job) {
  Config config = {job.grid_of_tiles(1, rows), job.block};
  if (job.setting("radius") == 1) {
    job.launch<median<1>>("median", config, job.in_words, job.out_words, job.width, job.height);
  } else {
    job.launch<median<2>>("median", config, job.in_words, job.out_words, job.width, job.height);
  }
}

WARPGLASS_VARIANT(launch, .lesson = "Sorted rows are reused down a column.", .block = {128}, .footprint = {Footprint::Shape::tile, 1, rows});

}  // namespace
