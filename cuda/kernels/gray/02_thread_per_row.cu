// The coarsest parallelism: the outer loop becomes threads. But a thousand threads do
// not fill a GPU, and the 32 of a warp read addresses that lie whole rows apart.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int width, int height) {
  int y = thread_in_grid();
  if (y >= height) return;

  for (int x = 0; x < width; ++x) {
    uchar4 p = in[y * width + x];
    unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
    out[y * width + x] = make_uchar4(g, g, g, p.w);
  }
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.height, job.block_threads()));
  job.launch<gray>("gray", {grid, job.block}, job.in, job.out, job.width, job.height);
}

WARPGLASS_VARIANT(launch, .lesson = "A thread a row: parallel, but few and far apart.",
                  .block = {32}, .footprint = {Footprint::Shape::rows});

}  // namespace
