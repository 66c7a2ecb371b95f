// All four steps in one kernel, with nothing stored in between. Each luma is now
// worked out by eight threads, and that is still cheaper than a trip to memory.
#include "cuda/dialect/dialect.cuh"

namespace {

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void sobel(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  auto at = [&](int dx, int dy) {
    return luma(in[clamp(y + dy, height) * width + clamp(x + dx, width)]);
  };
  int gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  int gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  unsigned char edge = fminf(255, sqrtf(gx * gx + gy * gy) + .5f);
  out[y * width + x] = make_uchar4(edge, edge, edge, in[y * width + x].w);
}

void launch(const Job& job) {
  job.launch<sobel>("sobel", {job.grid_of_tiles(), job.block}, job.in, job.out,
                    job.width, job.height);
}

WARPGLASS_VARIANT(launch, .lesson = "Fusion: recomputing beats storing.",
                  .block = {32, 8}, .footprint = {Footprint::Shape::tile});

}  // namespace
