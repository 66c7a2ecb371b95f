// A trap. Mathematics says "row, column", and CUDA says "x, y". With the two mixed up,
// a square picture still comes out right, and a wide one is cut off.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.y * blockDim.y + threadIdx.y;
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width || y >= height) return;  // the grid is rounded up

  uchar4 p = in[y * width + x];
  unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
  out[y * width + x] = make_uchar4(g, g, g, p.w);
}

void launch(const Job& job) {
  dim3 block = job.block;
  dim3 grid = job.grid_or(pieces(job.width, block.x), pieces(job.height, block.y));
  job.launch<gray>("gray", {grid, block}, job.in, job.out, job.width, job.height);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "x and y are swapped: only a square picture survives.",
                  .kind = Kind::trap, .footprint = {}, .fix = "textbook");

}  // namespace
