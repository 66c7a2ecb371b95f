// The radix rung stores each pixel far from its neighbour's, so a store fills an eighth
// of a sector. Here a block first sorts its tile in shared memory. Pixels of one value
// are then neighbours, and are stored together.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int items = 16;  // pixels for each thread

__device__ unsigned luma(unsigned p) {
  return __dp2a_hi(114u, p, __dp2a_lo(299u | 587u << 16, p, 0u)) / 1000;
}

// White fills up the last tile. It sorts behind every real pixel.
__device__ void load(const unsigned* in, int pixels, unsigned (&own)[items]) {
  int first =
      (blockIdx.x * blockDim.x + threadIdx.x / 32 * 32) * items + threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < items; ++i)
    own[i] = first + 32 * i < pixels ? in[first + 32 * i] : ~0u;
}

// The sum of the values of all earlier threads in the block.
__device__ unsigned sum_before(unsigned value) {
  __shared__ unsigned of_warp[32];
  unsigned through = value;
  for (int distance = 1; distance < 32; distance *= 2) {
    unsigned before = __shfl_up_sync(~0u, through, distance);
    if (threadIdx.x % 32 >= distance) through += before;
  }
  __syncthreads();
  if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = through;
  __syncthreads();
  for (int warp = 0; warp < threadIdx.x / 32; ++warp) through += of_warp[warp];
  return through - value;
}

// The lanes that hold the same value: a vote for each of its bits.
__device__ unsigned lanes_with(unsigned value) {
  unsigned same = ~0u;
#pragma unroll
  for (unsigned bit = 1; bit < 256; bit *= 2) {
    unsigned set = __ballot_sync(~0u, value & bit);
    same &= value & bit ? set : ~set;
  }
  return same;
}

// counts[value][tile]
__global__ void count(const unsigned* in, unsigned* counts, int pixels, int tiles) {
  if (blockIdx.x >= tiles) return;
  __shared__ unsigned bins[256];
  unsigned own[items];
  load(in, pixels, own);
  if (threadIdx.x < 256) bins[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (unsigned p : own) atomicAdd(&bins[luma(p)], 1u);
  __syncthreads();
  if (threadIdx.x < 256) counts[threadIdx.x * tiles + blockIdx.x] = bins[threadIdx.x];
}

// A block for each value turns its counts into the number in all earlier tiles.
__global__ void scan(unsigned* counts, unsigned* totals, int tiles) {
  unsigned* row = counts + blockIdx.x * tiles;
  int first = threadIdx.x * pieces(tiles, blockDim.x);
  int last = min(first + pieces(tiles, blockDim.x), tiles);
  unsigned own = 0;
  for (int i = first; i < last; ++i) own += row[i];
  unsigned before = sum_before(own);
  for (int i = first; i < last; ++i) {
    unsigned here = row[i];
    row[i] = before;
    before += here;
  }
  if (threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = before;
}

__global__ void __launch_bounds__(512, 2)
    scatter(const unsigned* __restrict__ in, unsigned* __restrict__ out,
            const unsigned* counts, const unsigned* totals, int pixels, int tiles) {
  if (blockIdx.x >= tiles) return;
  __shared__ unsigned shift[256];  // from a place in the tile to one in the picture
  auto* sorted = dynamic_shared<unsigned>();
  unsigned* of_warps = sorted + blockDim.x * items;  // [warp][value]
  unsigned* next = of_warps + threadIdx.x / 32 * 256;
  int t = threadIdx.x;
  unsigned own[items];
  load(in, pixels, own);
  unsigned total = t < 256 ? totals[t] : 0;
  unsigned earlier = t < 256 ? counts[t * tiles + blockIdx.x] : 0;

  for (int value = t % 32; value < 256; value += 32) next[value] = 0;
  __syncwarp();
#pragma unroll
  for (unsigned p : own) atomicAdd(&next[luma(p)], 1u);
  __syncthreads();

  // Thread t works out where each warp's pixels of value t start.
  int warps = t < 256 ? blockDim.x / 32 : 0;
  unsigned in_tile = 0;
  for (int warp = 0; warp < warps; ++warp) in_tile += of_warps[warp * 256 + t];
  unsigned start = sum_before(in_tile);
  unsigned darker = sum_before(total);
  if (t < 256) shift[t] = darker + earlier - start;
  for (int warp = 0; warp < warps; ++warp) {
    unsigned here = of_warps[warp * 256 + t];
    of_warps[warp * 256 + t] = start;
    start += here;
  }
  __syncthreads();

  // Lanes with the same value take consecutive places, in lane order.
#pragma unroll
  for (unsigned p : own) {
    unsigned value = luma(p);
    unsigned same = lanes_with(value);
    unsigned place = next[value] + __popc(same & ((1u << t % 32) - 1));
    sorted[place] = p;
    __syncwarp();
    if (same >> t % 32 == 1) next[value] = place + 1;
    __syncwarp();
  }
  __syncthreads();

  int real = pixels - blockIdx.x * blockDim.x * items;
#pragma unroll
  for (int i = 0; i < items; ++i) {
    int place = i * blockDim.x + t;
    if (place < real) out[shift[luma(sorted[place])] + place] = sorted[place];
  }
}

void launch(const Job& job) {
  unsigned needed = pieces(job.pixels(), job.block.x * items);
  dim3 grid = job.grid_or(needed);
  unsigned tiles = grid.x < needed ? grid.x : needed;
  auto* counts = job.scratch<unsigned>(tiles * 256);
  auto* totals = job.scratch<unsigned>(256);
  job.launch<count>("count", {grid, job.block}, job.in_words, counts, job.pixels(),
                    tiles);
  job.launch<scan>("scan", {256, tiles > 32 ? 512u : 32u}, counts, totals, tiles);
  Config config = {grid, job.block, sizeof(unsigned) * job.block.x * (items + 8)};
  job.launch<scatter>("scatter", config, job.in_words, job.out_words, counts, totals,
                      job.pixels(), tiles);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Each tile is sorted in shared memory, so stores coalesce.",
                  .block = {256},
                  .rules = {.min_block = {256},
                            .max_block = {512, 1, 1},
                            .max_grid = {~0u, 1, 1},
                            .block_x_multiple = 32});

}  // namespace
