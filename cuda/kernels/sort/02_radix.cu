// A luma has only 256 values, so nothing needs comparing. Count each value in each
// chunk, scan the counts to learn where each chunk's share of a value starts, and move
// every pixel straight to its place. A warp owns a chunk, which keeps the order stable.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int chunk = 1024;  // pixels

__device__ unsigned luma(unsigned p) {
  return __dp2a_hi(114u, p, __dp2a_lo(299u | 587u << 16, p, 0u)) / 1000;
}

__device__ unsigned scan_warp(unsigned value, int lane) {
  for (int distance = 1; distance < warpSize; distance *= 2) {
    unsigned before = __shfl_up_sync(~0u, value, distance);
    if (lane >= distance) value += before;
  }
  return value;
}

// counts[chunk][value]
__global__ void count(const unsigned* in, unsigned* counts, int pixels) {
  unsigned* own = dynamic_shared<unsigned>() + thread_in_block() / warpSize * 256;
  int lane = thread_in_block() % warpSize;
  for (int c = thread_in_grid() / warpSize; c * chunk < pixels;
       c += threads_in_grid() / warpSize) {
    for (int value = lane; value < 256; value += warpSize) own[value] = 0;
    __syncwarp();
#pragma unroll 8
    for (int i = c * chunk + lane; i < min((c + 1) * chunk, pixels); i += warpSize)
      atomicAdd(&own[luma(in[i])], 1u);
    __syncwarp();
    for (int value = lane; value < 256; value += warpSize)
      counts[c * 256 + value] = own[value];
  }
}

// A block for each value turns its counts into the number in all earlier chunks.
__global__ void scan(unsigned* counts, unsigned* totals, int chunks) {
  __shared__ unsigned of_warp[32];
  unsigned* column = counts + blockIdx.x;
  int lane = threadIdx.x % warpSize;
  int first = threadIdx.x * pieces(chunks, blockDim.x);
  int last = min(first + pieces(chunks, blockDim.x), chunks);
  unsigned own = 0;
  for (int c = first; c < last; ++c) own += column[c * 256];
  unsigned before = scan_warp(own, lane) - own;
  if (lane == warpSize - 1) of_warp[threadIdx.x / warpSize] = before + own;
  __syncthreads();
  for (int warp = 0; warp < threadIdx.x / warpSize; ++warp) before += of_warp[warp];
  for (int c = first; c < last; ++c) {
    unsigned here = column[c * 256];
    column[c * 256] = before;
    before += here;
  }
  if (threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = before;
}

__global__ void scatter(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                        const unsigned* counts, const unsigned* totals, int pixels) {
  unsigned* next = dynamic_shared<unsigned>() + thread_in_block() / warpSize * 256;
  int lane = thread_in_block() % warpSize;
  for (int c = thread_in_grid() / warpSize; c * chunk < pixels;
       c += threads_in_grid() / warpSize) {
    unsigned darker = 0;
    for (int value = lane; value < 256; value += warpSize) {
      unsigned through = darker + scan_warp(totals[value], lane);
      next[value] = through - totals[value] + counts[c * 256 + value];
      darker = __shfl_sync(~0u, through, warpSize - 1);
    }
    for (int start = c * chunk; start < min((c + 1) * chunk, pixels);
         start += warpSize) {
      bool inside = start + lane < pixels;
      unsigned p = inside ? in[start + lane] : 0;
      unsigned value = inside ? luma(p) : 256;
      // Lanes with the same value take consecutive places, in lane order.
      unsigned same = __match_any_sync(~0u, value);
      int leader = __ffs(same) - 1;
      __syncwarp();
      unsigned place =
          inside && lane == leader ? atomicAdd(&next[value], __popc(same)) : 0;
      place = __shfl_sync(~0u, place, leader) + __popc(same & ((1u << lane) - 1));
      if (inside) out[place] = p;
    }
    __syncwarp();
  }
}

void launch(const Job& job) {
  int chunks = pieces(job.pixels(), chunk);
  auto* counts = job.scratch<unsigned>(chunks * 256);
  auto* totals = job.scratch<unsigned>(256);
  Config config = {job.grid_or(pieces(chunks * 32, job.block_threads())), job.block,
                   sizeof(unsigned) * 256 * pieces(job.block_threads(), 32)};
  job.launch<count>("count", config, job.in_words, counts, job.pixels());
  job.launch<scan>("scan", {256, chunks > 256 ? 512u : 32u}, counts, totals, chunks);
  job.launch<scatter>("scatter", config, job.in_words, job.out_words, counts, totals,
                      job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "Radix sort: count, scan, scatter. Three launches.",
                  .block = {128}, .rules = {.block_x_multiple = 32}, .strides = true,
                  .best_emulated = true, .best_for_any_launch = true);

}  // namespace
