// Ends its process's use of the GPU, as a wild pointer would.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == width - 1 && y == height - 1) __trap();
  if (x < width && y < height) out[y * width + x] = in[y * width + x];
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.width, job.block.x), pieces(job.height, job.block.y));
  job.launch<gray>("gray", {grid, job.block}, job.in, job.out, job.width, job.height);
}

WARPGLASS_VARIANT(launch, .lesson = "Broken on purpose.", .kind = Kind::trap);

}  // namespace
