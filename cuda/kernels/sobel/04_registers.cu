// The tile moves into registers. A thread walks down a column and keeps two sums for
// each row; three rows of them give a pixel. There is no barrier, and all of a
// thread's loads are in flight together.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int rows = 8;  // for each thread

// The high half of the product is the sum divided by 1000.
__device__ int luma(unsigned p) {
  return __umulhi(__dp2a_hi(114u, p, __dp2a_lo(299u | 587u << 16, p, 0u)), 4294968);
}

__global__ void sobel(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                      int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int top = (blockIdx.y * blockDim.y + threadIdx.y) * rows;
  if (x >= width || top >= height) return;

  int columns[] = {max(x - 1, 0), x, min(x + 1, width - 1)};
  unsigned pixels[rows + 2][3];
#pragma unroll
  for (int i = 0; i < rows + 2; ++i) {
    for (int j = 0; j < 3; ++j)
      pixels[i][j] = in[clamp(top + i - 1, height) * width + columns[j]];
  }

  int slope[rows + 2];   // -1 0 1 along the row
  int smooth[rows + 2];  //  1 2 1 along the row
#pragma unroll
  for (int i = 0; i < rows + 2; ++i) {
    slope[i] = luma(pixels[i][2]) - luma(pixels[i][0]);
    smooth[i] = luma(pixels[i][0]) + 2 * luma(pixels[i][1]) + luma(pixels[i][2]);
  }
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    int gx = slope[i] + 2 * slope[i + 1] + slope[i + 2];
    int gy = smooth[i + 2] - smooth[i];
    float squared = fminf(gx * gx + gy * gy, 255 * 255) + 1e-6f;
    // Adding 2^23 leaves a float no room for a fraction: its low byte is the rounded
    // root.
    unsigned edge = __float_as_uint(squared * rsqrtf(squared) + 8388608.f);
    if (top + i < height)
      out[(top + i) * width + x] = __byte_perm(edge, pixels[i + 1][1], 0x7000);
  }
}

void launch(const Job& job) {
  job.launch<sobel>("sobel", {job.grid_of_tiles(1, rows), job.block}, job.in_words,
                    job.out_words, job.width, job.height);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "A column in registers: no barrier, many loads in flight.",
                  .block = {128}, .footprint = {Footprint::Shape::tile, 1, rows});

}  // namespace
