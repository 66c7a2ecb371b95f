// On an H100, warps have separate jobs. One thread asks the tensor memory accelerator
// (TMA) for tiles. Two groups of four warps multiply them with wgmma, which reads
// shared memory by itself. Barriers say when a stage is full, and when it is empty
// again. A block takes several tiles of the output, so it loads the next while it
// stores the last. cuda/dialect/hopper.cuh has the instructions.
#include "cuda/dialect/dialect.cuh"
#include "cuda/dialect/hopper.cuh"

namespace {

constexpr int stages = 4;

struct Tiles {
  Square a[2];  // one for each group
  Square b[4];
};

struct Shared {
  Tiles tiles[stages];
  float of_warp[8][16][40];
  Barrier full[stages];
  Barrier empty[stages];
};

// A warp has 16 rows. Of each 8 columns, a lane has two neighbours in each of two rows.
// They pass through shared memory, so that the stores are coalesced.
__device__ void store(const float (&sums)[128], float (&own)[16][40], float* out,
                      int rows, int columns, int pitch) {
  int lane = threadIdx.x % 32;
#pragma unroll
  for (int left = 0; left < 256; left += 32) {
#pragma unroll
    for (int i = 0; i < 16; i += 2) {
      float* to = &own[lane / 4 + i % 4 * 4][i / 4 * 8 + lane % 4 * 2];
      *reinterpret_cast<float2*>(to) = {sums[left / 2 + i], sums[left / 2 + i + 1]};
    }
    __syncwarp();
#pragma unroll
    for (int row = 0; row < 16; ++row) {
      float sum = own[row][lane];
      if (row < rows && left + lane < columns) out[row * pitch + left + lane] = sum;
    }
    __syncwarp();
  }
}

__global__ void __launch_bounds__(288)
    multiply(const __grid_constant__ CUtensorMap a,
             const __grid_constant__ CUtensorMap b, float* out, int m, int n, int k) {
  extern __shared__ Shared shared[];
  auto& [tiles, of_warp, full, empty] = *shared;
  if (threadIdx.x < stages) {
    full[threadIdx.x].set_up(1);
    empty[threadIdx.x].set_up(2);
  }
  __syncthreads();

  int warp = threadIdx.x / 32;
  if (threadIdx.x > 256) return;
  int across = pieces(n, 256);
  unsigned step = 0;
  for (int tile = blockIdx.x; tile < across * pieces(m, 128); tile += gridDim.x) {
    int top = tile / across * 128;
    int left = tile % across * 256;
    if (warp == 8) {
      for (int start = 0; start < k; start += 64, ++step) {
        int now = step % stages;
        empty[now].wait_for(step / stages - 1);
        full[now].arrive_and_expect(sizeof(Tiles));
        for (int i = 0; i < 2; ++i)
          start_copy(tiles[now].a[i], a, top + 64 * i, start, full[now]);
        for (int i = 0; i < 4; ++i)
          start_copy(tiles[now].b[i], b, start, left + 64 * i, full[now]);
      }
      continue;
    }
    auto release_last = [&] {
      if (threadIdx.x % 128 == 0) empty[(step - 1) % stages].arrive();
    };
    float sums[128] = {};
    for (int start = 0; start < k; start += 64, ++step) {
      int now = step % stages;
      full[now].wait_for(step / stages);
      start_product(sums, tiles[now].a[warp / 4], tiles[now].b);
      wait_for_products<1>(sums);
      if (start > 0) release_last();
    }
    wait_for_products<0>(sums);
    release_last();
    top += 16 * warp;
    store(sums, of_warp[warp], out + top * n + left, m - top, n - left, n);
  }
}

__global__ void pad_rows(const half* from, half* to, int columns, int pitch) {
#pragma unroll 8
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    to[blockIdx.x * pitch + i] = from[blockIdx.x * columns + i];
}

// The TMA needs rows that start at multiples of 16 bytes. Other matrices are copied
// first.
CUtensorMap map_of(const Job& job, const char* name, unsigned rows, unsigned columns) {
  auto* matrix = job.buffer<half>(name);
  unsigned pitch = pieces(columns, 8) * 8;
  if (pitch != columns) {
    auto* padded = job.scratch<half>(rows * pitch);
    job.launch<pad_rows>("pad_rows", {.grid = rows, .block = 256, .prepares = true},
                         matrix, padded, columns, pitch);
    matrix = padded;
  }
  // The lab also runs this without buffers, to list the launches.
  return job.in != nullptr ? tensor_map(matrix, rows, columns, pitch) : CUtensorMap{};
}

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  CUtensorMap a = map_of(job, "a", m, k);
  CUtensorMap b = map_of(job, "b", k, n);
  unsigned tiles = pieces(m, 128) * pieces(n, 256);
  dim3 grid = job.grid_or(pieces(tiles, pieces(tiles, job.multiprocessors)));
  job.launch<multiply>("multiply", {grid, job.block, sizeof(Shared), {256, 128, 64}}, a,
                       b, job.output<float>(), m, n, k);
}

WARPGLASS_VARIANT(
    launch, .lesson = "wgmma and TMA: one warp fetches, and eight multiply.",
    .block = {288},
    .rules = {.min_block = {288}, .max_block = {288}, .max_grid = {~0u, 1, 1}},
    .strides = true, .steps = steps_for_product<128>, .why_unavailable = why_no_hopper);

}  // namespace
