// Neighbouring threads load and convert the same pixels again and again. A block now
// loads its tile once, with a halo on both sides, into shared memory as floats.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

__constant__ float weights[warpglass::Gaussian::most_taps];

// (step_x, step_y) is (1, 0) along rows and (0, 1) along columns.
__global__ void blur_along(const uchar4* in, uchar4* out, int width, int height,
                           int radius, int step_x, int step_y) {
  auto* tile = dynamic_shared<float4>();
  int halo_x = radius * step_x;
  int halo_y = radius * step_y;
  int tile_width = blockDim.x + 2 * halo_x;
  int left = blockIdx.x * blockDim.x;
  int top = blockIdx.y * blockDim.y;
  for (int j = threadIdx.y; j < blockDim.y + 2 * halo_y; j += blockDim.y) {
    for (int i = threadIdx.x; i < tile_width; i += blockDim.x) {
      uchar4 p =
          in[clamp(top + j - halo_y, height) * width + clamp(left + i - halo_x, width)];
      tile[j * tile_width + i] = make_float4(p.x, p.y, p.z, p.w);
    }
  }
  __syncthreads();  // no thread may return before this: its neighbours need its loads

  int x = left + threadIdx.x;
  int y = top + threadIdx.y;
  if (x >= width || y >= height) return;
  const float4* first = &tile[threadIdx.y * tile_width + threadIdx.x];
  int step = step_x + step_y * tile_width;
  float4 sum = {.5f, .5f, .5f, .5f};
  for (int tap = 0; tap <= 2 * radius; ++tap) {
    float4 p = first[tap * step];
    float w = weights[tap];
    sum = {sum.x + w * p.x, sum.y + w * p.y, sum.z + w * p.z, sum.w + w * p.w};
  }
  out[y * width + x] = make_uchar4(sum.x, sum.y, sum.z, sum.w);
}

void launch(const Job& job) {
  warpglass::Gaussian gaussian(job.work());
  job.copy_to_symbol(weights, gaussian.weights);
  int r = gaussian.radius;
  auto* halfway = job.scratch<uchar4>(job.pixels());
  dim3 grid = job.grid_of_tiles();
  dim3 block = job.block;
  job.launch<blur_along>("rows",
                         {grid, block, sizeof(float4) * (block.x + 2 * r) * block.y},
                         job.in, halfway, job.width, job.height, r, 1, 0);
  job.launch<blur_along>("columns",
                         {grid, block, sizeof(float4) * block.x * (block.y + 2 * r)},
                         halfway, job.out, job.width, job.height, r, 0, 1);
}

WARPGLASS_VARIANT(
    launch, .lesson = "A shared tile with a halo: load and convert each pixel once.",
    .rules = {.max_block = {~0U, ~0U, 1}}, .footprint = {Footprint::Shape::tile});

}  // namespace
