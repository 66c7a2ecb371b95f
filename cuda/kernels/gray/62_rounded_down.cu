// A trap. Integer division rounds down, so the blocks stop short of the edge, unless
// the picture's size is a multiple of the block's.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  uchar4 p = in[y * width + x];
  unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
  out[y * width + x] = make_uchar4(g, g, g, p.w);
}

void launch(const Job& job) {
  dim3 block = job.block;
  dim3 grid = job.grid_or(job.width / block.x, job.height / block.y);
  job.launch<gray>("gray", {grid, block}, job.in, job.out, job.width, job.height);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "The grid is rounded down: the edge is never written.",
                  .kind = Kind::trap, .footprint = {Footprint::Shape::tile},
                  .fix = "textbook");

}  // namespace
