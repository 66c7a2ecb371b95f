// A block works out each luma of its tile once, in shared memory, with a halo of one
// pixel. The tile is four times the block's height, so the barrier and the halo are
// paid for less often.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int rows = 4;  // for each thread

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void sobel(const uchar4* in, uchar4* out, int width, int height) {
  auto* tile = dynamic_shared<uchar2>();  // luma and alpha
  int tile_width = blockDim.x + 2;
  int left = blockIdx.x * blockDim.x;
  int top = blockIdx.y * blockDim.y * rows;
  for (int i = thread_in_block(); i < tile_width * (blockDim.y * rows + 2);
       i += threads_in_block()) {
    uchar4 p = in[clamp(top + i / tile_width - 1, height) * width +
                  clamp(left + i % tile_width - 1, width)];
    tile[i] = make_uchar2(luma(p), p.w);
  }
  __syncthreads();

  int x = left + threadIdx.x;
  for (int i = 0; i < rows; ++i) {
    int row = threadIdx.y * rows + i;
    if (x >= width || top + row >= height) return;
    const uchar2* own = &tile[(row + 1) * tile_width + threadIdx.x + 1];
    auto at = [&](int dx, int dy) { return own[dy * tile_width + dx].x; };
    int gx =
        at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    int gy =
        at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    unsigned char edge = fminf(255, sqrtf(gx * gx + gy * gy) + .5f);
    out[(top + row) * width + x] = make_uchar4(edge, edge, edge, own->y);
  }
}

void launch(const Job& job) {
  dim3 block = job.block;
  std::size_t shared_bytes = sizeof(uchar2) * (block.x + 2) * (block.y * rows + 2);
  job.launch<sobel>("sobel", {job.grid_of_tiles(1, rows), block, shared_bytes}, job.in,
                    job.out, job.width, job.height);
}

WARPGLASS_VARIANT(launch, .lesson = "A shared tile: each luma is worked out once.",
                  .block = {32, 4}, .rules = {.max_block = {~0U, ~0U, 1}},
                  .footprint = {Footprint::Shape::tile, 1, rows});

}  // namespace
