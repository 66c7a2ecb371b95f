// A trap. Each thread reads a part of the tile that other threads write, and nothing
// makes it wait for them. It gets whatever an earlier block left there.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int side = 32;

__global__ void transpose(const unsigned* in, unsigned* out, int width, int height) {
  __shared__ unsigned tile[side][side + 1];
  int left = blockIdx.x * side;
  int top = blockIdx.y * side;
  int lane = threadIdx.x;

  for (int row = threadIdx.y; row < side; row += blockDim.y) {
    if (left + lane < width && top + row < height)
      tile[row][lane] = in[(top + row) * width + left + lane];
  }
  // no __syncthreads()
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
                  .lesson = "A missing barrier: the tile is read before it is written.",
                  .kind = Kind::trap, .block = {side, 8},
                  .rules = {.min_block = {side, 1, 1}, .max_block = {side, side, 1}},
                  .footprint = {Footprint::Shape::tile}, .fix = "padded",
                  .races = true);

}  // namespace
