// A trap. The grid is rounded up, so the last blocks hang over the picture's edge.
// Their threads write into whatever lies there, and the picture looks perfect.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;

  uchar4 p = in[y * width + x];
  unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
  out[y * width + x] = make_uchar4(g, g, g, p.w);
}

void launch(const Job& job) {
  dim3 block = job.block;
  dim3 grid = job.grid_or(pieces(job.width, block.x), pieces(job.height, block.y));
  job.launch<gray>("gray", {grid, block}, job.in, job.out, job.width);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "No bounds check: spare threads write past the end.",
                  .kind = Kind::trap, .footprint = {Footprint::Shape::tile},
                  .fix = "textbook", .strays = true);

}  // namespace
