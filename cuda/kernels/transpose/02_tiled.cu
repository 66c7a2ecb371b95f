// A tile turns round in shared memory, so that global memory is read and written
// along rows. But a column of the tile lies in one bank, and a warp that reads it
// is served one thread at a time.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int side = 32;

__global__ void transpose(const unsigned* in, unsigned* out, int width, int height) {
  __shared__ unsigned tile[side][side];
  int left = blockIdx.x * side;
  int top = blockIdx.y * side;
  int lane = threadIdx.x;

  for (int row = threadIdx.y; row < side; row += blockDim.y) {
    if (left + lane < width && top + row < height)
      tile[row][lane] = in[(top + row) * width + left + lane];
  }
  __syncthreads();
  for (int row = threadIdx.y; row < side; row += blockDim.y) {
    if (top + lane < height && left + row < width)
      out[(left + row) * height + top + lane] = tile[lane][row];
  }
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.width, side), pieces(job.height, side));
  job.launch<transpose>("transpose", {grid, job.block, 0, {side, side}}, job.in_words,
                        job.out_words, job.width, job.height);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Turn a tile in shared memory: both sides coalesce.",
                  .block = {side, 8},
                  .rules = {.min_block = {side, 1, 1}, .max_block = {side, side, 1}},
                  .footprint = {Footprint::Shape::tile});

}  // namespace
