// The last rung is limited by its comparisons, so this one shares more of them. A
// thread takes two columns, whose windows have all but one pixel of each row in common.
// It slides down a long way, so that few rows are sorted by two threads.
#include "core/operations/merge_network.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

template <int Radius>
constexpr int rows = Radius == 1 ? 6 : 28;  // for each thread

struct Halves {
  unsigned bits;
  __device__ Halves lower(Halves other) const { return {__vminu2(bits, other.bits)}; }
  __device__ Halves higher(Halves other) const { return {__vmaxu2(bits, other.bits)}; }
};

// The compiler cannot know this, so it has to multiply by it.
__constant__ int minus_one = -1;

// Comparisons keep one unit of an SM busy, while the one that multiplies is idle. Where
// both results are needed, that one can find the higher: the sum, less the lower.
struct Summed : Halves {
  __device__ Summed lower(Summed other) const { return {Halves::lower(other)}; }
  __device__ Summed higher(Summed other) const {
    return {{bits + other.bits + lower(other).bits * minus_one}};
  }
};

template <int Count>
__device__ Run<Halves, Count> plain(const Run<Summed, Count>& run) {
  Run<Halves, Count> copy;
#pragma unroll
  for (int i = 0; i < Count; ++i) copy.at[i] = run.at[i];
  return copy;
}

// Two channels of two windows, one above the other.
template <int Radius, int Side = 2 * Radius + 1>
struct Windows {
  Run<Summed, Side> sorted[Side + 1];
  Run<Halves, 2 * Side> merged[Radius];  // pairs of the rows that both have

  __device__ void slide(const Run<Summed, Side>& upper,
                        const Run<Summed, Side>& lower) {
#pragma unroll
    for (int i = 0; i < Side - 1; ++i) sorted[i] = sorted[i + 2];
    sorted[Side - 1] = upper;
    sorted[Side] = lower;
    merged[0] = merged[Radius - 1];
    merged[Radius - 1] = plain(merge(sorted[Side - 2], upper));
  }

  [[nodiscard]] __device__ unsigned median(int which) const {
    return median_of(merge_all<Radius>(merged), plain(sorted[which * Side])).bits;
  }
};

// The row of the left window, or of the right one. The compiler sorts their common part
// once.
template <int Count>
__device__ Run<Summed, Count - 1> sort_row(const unsigned (&pixels)[Count], int column,
                                           int shift) {
  Run<Summed, Count - 2> common;
#pragma unroll
  for (int i = 0; i < Count - 2; ++i) common.at[i].bits = pixels[i + 1] << shift;
  Run<Summed, 1> own;
  own.at[0].bits = pixels[column * (Count - 1)] << shift;
  return merge(sort(common), own);
}

template <int Radius>
__global__ void __launch_bounds__(128, Radius == 1 ? 5 : 3)
    median(const unsigned* __restrict__ in, unsigned* __restrict__ out, int width,
           int height) {
  int x = (blockIdx.x * blockDim.x + threadIdx.x) * 2;
  int top = blockIdx.y * rows<Radius>;
  if (x >= width || top >= height) return;

  unsigned pixels[2][2 * Radius + 2];
  auto load = [&](int y) {
#pragma unroll
    for (int i = 0; i < 4 * Radius + 4; ++i)
      pixels[i % 2][i / 2] =
          in[clamp(y + i % 2, height) * width + clamp(x + i / 2 - Radius, width)];
  };
  Windows<Radius> windows[2][2] = {};  // [column][red and blue, or green and alpha]
  auto slide_to = [&](int y) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      int shift = i % 2 == 0 ? 8 : 0;
      windows[i / 2][i % 2].slide(sort_row(pixels[0], i / 2, shift),
                                  sort_row(pixels[1], i / 2, shift));
    }
    load(y + Radius + 2);  // for the next time
  };

  load(top - Radius);
#pragma unroll
  for (int i = Radius; i > 0; --i) slide_to(top - 2 * i);
  [[maybe_unused]] constexpr int unrolled = Radius == 1 ? 3 : 2;
#pragma unroll unrolled
  for (int row = 0; row < rows<Radius>; row += 2) {
    slide_to(top + row);
    unsigned both[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      int y = top + row + i % 2;
      both[i] = __byte_perm(windows[i / 2][0].median(i % 2),
                            windows[i / 2][1].median(i % 2), 0x7351);
      // Only the small window is limited by memory, and gains from an 8-byte store.
      if (Radius > 1 || width % 2 != 0) {
        if (y < height && x + i / 2 < width) out[y * width + x + i / 2] = both[i];
      } else if (i >= 2 && y < height) {
        *reinterpret_cast<uint2*>(&out[y * width + x]) = {both[i % 2], both[i]};
      }
    }
  }
}

template <int Radius>
void launch_with(const Job& job) {
  dim3 tile = {job.block.x * 2, rows<Radius>};
  Config config = {job.grid_of_tiles(2, rows<Radius>), job.block, 0, tile};
  job.launch<median<Radius>>("median", config, job.in_words, job.out_words, job.width,
                             job.height);
}

void launch(const Job& job) {
  (job.setting("radius") == 1 ? launch_with<1> : launch_with<2>)(job);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Two columns share their sorted rows, and slide down.",
                  .block = {128}, .rules = {.max_block = {128, 1, 1}},
                  .footprint = {Footprint::Shape::tile});

}  // namespace
