// A larger tile means longer runs in memory. Each thread issues all 16 of its loads
// before it uses the first, so that enough bytes are in flight to keep memory busy.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int wide = 64;
constexpr int high = 64;
constexpr int threads = 256;
constexpr int each = wide * high / threads;

__global__ void transpose(const unsigned* __restrict__ in, unsigned* __restrict__ out, int width, int height) {
  __shared__ unsigned tile[high][wide + 1];
  int left = blockIdx.x * wide;
  int top = blockIdx.y * high;

  int x = threadIdx.x % wide;
  int y = threadIdx.x / wide;
  const unsigned* column = in + min(left + x, width - 1);
  unsigned loaded[each];
#pragma unroll
  for (int i = 0; i < each; ++i) loaded[i] = column[min(top + y + i * (threads / wide), height - 1) * width];
#pragma unroll
  for (int i = 0; i < each; ++i) tile[y + i * (threads / wide)][x] = loaded[i];
  __syncthreads();

  y = threadIdx.x % high;
  if (top + y >= height) return;
#pragma unroll
  for (int i = 0; i < each; ++i) {
    x = threadIdx.x / high + i * (threads / high);
    if (left + x < width) out[(left + x) * height + top + y] = tile[y][x];
  }
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.width, wide), pieces(job.height, high));
  job.launch<transpose>("transpose", {grid, job.block, 0, {wide, high}}, job.in_words, job.out_words, job.width, job.height);
}

WARPGLASS_VARIANT(launch, .lesson = "Wide tiles, and 16 loads a thread in flight.", .block = {threads}, .rules = {.min_block = {threads, 1, 1}, .max_block = {threads, 1, 1}}, .footprint = {Footprint::Shape::tile});

}  // namespace
