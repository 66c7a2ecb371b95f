// The simplest picture kernel: each thread finds its pixel and copies it.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void copy(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x];
}

void launch(const Job& job) {
  dim3 block = job.block;
  dim3 grid = job.grid_or(pieces(job.width, block.x), pieces(job.height, block.y));
  job.launch<copy>("copy", {grid, block}, job.in, job.out, job.width, job.height);
}

WARPGLASS_VARIANT(launch, .lesson = "One thread a pixel, and no arithmetic at all.",
                  .footprint = {Footprint::Shape::tile});

}  // namespace
