// A trap. Even columns sum their square by rows, and odd ones by columns. No thread has
// more to do than before, but a warp runs one branch at a time, while the rest wait.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void blur(const uchar4* in, uchar4* out, int width, int height,
                     const float* weights, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float4 sum = {.5f, .5f, .5f, .5f};  // so that truncation rounds
  auto add = [&](int dx, int dy) {
    uchar4 p = in[clamp(y + dy, height) * width + clamp(x + dx, width)];
    float w = weights[radius + dy] * weights[radius + dx];
    sum = {sum.x + w * p.x, sum.y + w * p.y, sum.z + w * p.z, sum.w + w * p.w};
  };
  if (x % 2 == 0) {
    for (int dy = -radius; dy <= radius; ++dy)
      for (int dx = -radius; dx <= radius; ++dx) add(dx, dy);
  } else {
    for (int dx = -radius; dx <= radius; ++dx)
      for (int dy = -radius; dy <= radius; ++dy) add(dx, dy);
  }
  out[y * width + x] = make_uchar4(sum.x, sum.y, sum.z, sum.w);
}

void launch(const Job& job) {
  warpglass::Gaussian gaussian(job.work());
  const float* weights = job.upload(gaussian.weights, gaussian.taps());
  job.launch<blur>("blur", {job.grid_of_tiles(), job.block}, job.in, job.out, job.width,
                   job.height, weights, gaussian.radius);
}

WARPGLASS_VARIANT(
    launch, .lesson = "Divergent branches: a warp runs both, one after the other.",
    .kind = Kind::trap, .footprint = {Footprint::Shape::tile},
    .steps = steps_for_square, .fix = "textbook");

}  // namespace
