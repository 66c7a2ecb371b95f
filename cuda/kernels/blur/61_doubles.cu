// A trap. A constant without an f is a double, and so is all arithmetic that it
// touches. A GPU has fewer units for doubles. With .5f this is the textbook kernel.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void blur(const uchar4* in, uchar4* out, int width, int height,
                     const float* weights, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  auto r = .5;  // so that truncation rounds
  auto g = .5;
  auto b = .5;
  auto a = .5;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      uchar4 p = in[clamp(y + dy, height) * width + clamp(x + dx, width)];
      float w = weights[radius + dy] * weights[radius + dx];
      r += w * p.x, g += w * p.y, b += w * p.z, a += w * p.w;
    }
  }
  out[y * width + x] = make_uchar4(r, g, b, a);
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
    .steps = steps_for_square, .doubles = true, .fix = "textbook");

}  // namespace
