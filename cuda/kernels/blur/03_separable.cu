// A Gaussian is a blur along rows followed by a blur along columns: 18 taps instead
// of 81. No tuning is worth as much as a better algorithm.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

__constant__ float weights[warpglass::Gaussian::most_taps];

// (step_x, step_y) is (1, 0) along rows and (0, 1) along columns.
__global__ void blur_along(const uchar4* in, uchar4* out, int width, int height,
                           int radius, int step_x, int step_y) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float4 sum = {.5f, .5f, .5f, .5f};
  for (int d = -radius; d <= radius; ++d) {
    uchar4 p = in[clamp(y + d * step_y, height) * width + clamp(x + d * step_x, width)];
    float w = weights[radius + d];
    sum = {sum.x + w * p.x, sum.y + w * p.y, sum.z + w * p.z, sum.w + w * p.w};
  }
  out[y * width + x] = make_uchar4(sum.x, sum.y, sum.z, sum.w);
}

void launch(const Job& job) {
  warpglass::Gaussian gaussian(job.work());
  job.copy_to_symbol(weights, gaussian.weights);
  auto* halfway = job.scratch<uchar4>(job.pixels());
  Config config = {job.grid_of_tiles(), job.block};
  job.launch<blur_along>("rows", config, job.in, halfway, job.width, job.height,
                         gaussian.radius, 1, 0);
  job.launch<blur_along>("columns", config, halfway, job.out, job.width, job.height,
                         gaussian.radius, 0, 1);
}

WARPGLASS_VARIANT(launch, .lesson = "Rows, then columns: 18 taps instead of 81.",
                  .block = {32, 8}, .footprint = {Footprint::Shape::tile});

}  // namespace
