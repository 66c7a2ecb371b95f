// A taller tile means longer runs in the output. Each thread issues all 16 of its loads
// before it uses the first, so that enough bytes are in flight to keep memory busy.
// The grid follows the output, so blocks that share a sector write it close in time.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int wide = 32;
constexpr int high = 128;
constexpr int threads = 256;
constexpr int each = wide * high / threads;

__global__ void transpose(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                          int width, int height) {
  __shared__ unsigned tile[high][wide + 1];
  int top = blockIdx.x * high;
  int left = blockIdx.y * wide;

  int x = threadIdx.x % wide;
  int y = threadIdx.x / wide;
  const unsigned* column = in + min(left + x, width - 1);
  unsigned loaded[each];
#pragma unroll
  for (int i = 0; i < each; ++i)
    loaded[i] = column[min(top + y + i * (threads / wide), height - 1) * width];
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
  dim3 grid = job.grid_or(pieces(job.height, high), pieces(job.width, wide));
  job.launch<transpose>("transpose", {grid, job.block, 0, {high, wide}}, job.in_words,
                        job.out_words, job.width, job.height);
}

WARPGLASS_VARIANT(launch, .lesson = "Long runs, and 16 loads a thread in flight.",
                  .block = {threads},
                  .rules = {.min_block = {threads, 1, 1}, .max_block = {threads, 1, 1}},
                  .footprint = {Footprint::Shape::output_tile});

}  // namespace
