// All threads of a warp want the same weight at the same time. Constant memory
// broadcasts it, and takes the weights off the path that the pixels travel.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

__constant__ float weights[warpglass::Gaussian::most_taps];

__global__ void blur(const uchar4* in, uchar4* out, int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float4 sum = {.5f, .5f, .5f, .5f};
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      uchar4 p = in[clamp(y + dy, height) * width + clamp(x + dx, width)];
      float w = weights[radius + dy] * weights[radius + dx];
      sum = {sum.x + w * p.x, sum.y + w * p.y, sum.z + w * p.z, sum.w + w * p.w};
    }
  }
  out[y * width + x] = make_uchar4(sum.x, sum.y, sum.z, sum.w);
}

void launch(const Job& job) {
  warpglass::Gaussian gaussian(job.work());
  job.copy_to_symbol(weights, gaussian.weights);
  job.launch<blur>("blur", {job.grid_of_tiles(), job.block}, job.in, job.out, job.width,
                   job.height, gaussian.radius);
}

WARPGLASS_VARIANT(
    launch,
    .lesson = "Weights in constant memory. It helps only if they were the limit.",
    .footprint = {Footprint::Shape::tile}, .steps = steps_for_square);

}  // namespace
