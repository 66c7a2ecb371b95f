// A trap. 255.0 is a double, and so is all arithmetic that it touches. A GPU has far
// fewer units for doubles than for floats. Write 255.0f.
#include "core/ops/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void blur(const uchar4* in, uchar4* out, int width, int height,
                     const float* weights, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float4 sum = {0, 0, 0, 0};
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      uchar4 p = in[clamp(y + dy, height) * width + clamp(x + dx, width)];
      float w = weights[radius + dy] * weights[radius + dx];
      sum.x += w * p.x * (1 / 255.0);
      sum.y += w * p.y * (1 / 255.0);
      sum.z += w * p.z * (1 / 255.0);
      sum.w += w * p.w * (1 / 255.0);
    }
  }
  sum = make_float4(sum.x * 255, sum.y * 255, sum.z * 255, sum.w * 255);
  out[y * width + x] = make_uchar4(sum.x + .5, sum.y + .5, sum.z + .5, sum.w + .5);
}

void launch(const Job& job) {
  warpglass::Gaussian gaussian(job.work());
  const float* weights = job.upload(gaussian.weights, gaussian.taps());
  job.launch<blur>("blur", {job.grid_of_tiles(), job.block}, job.in, job.out, job.width,
                   job.height, weights, gaussian.radius);
}

WARPGLASS_VARIANT(
    launch, .lesson = "Double-precision constants: one missing f slows every step.",
    .kind = Kind::trap, .footprint = {Footprint::Shape::tile},
    .steps = steps_for_square, .fix = "textbook");

}  // namespace
