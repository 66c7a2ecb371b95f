// A trap. Each pass is treated as a function that returns its result to the host.
// Device memory outlives a launch, so none of these copies is needed.
#include "cuda/dialect/dialect.cuh"

namespace {

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void to_luma(const uchar4* in, float* lumas, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) lumas[y * width + x] = luma(in[y * width + x]);
}

// The slope in direction (dx, dy), smoothed at right angles to it.
__global__ void slope(const float* lumas, float* slopes, int width, int height, int dx,
                      int dy) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  auto at = [&](int along, int across) {
    return lumas[clamp(y + along * dy + across * dx, height) * width +
                 clamp(x + along * dx + across * dy, width)];
  };
  slopes[y * width + x] =
      at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
}

__global__ void magnitude(const uchar4* in, const float* gx, const float* gy,
                          uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * width + x;
  unsigned char edge = fminf(255, sqrtf(gx[i] * gx[i] + gy[i] * gy[i]) + .5f);
  out[i] = make_uchar4(edge, edge, edge, in[i].w);
}

void launch(const Job& job) {
  auto* lumas = job.scratch<float>(job.pixels());
  auto* gx = job.scratch<float>(job.pixels());
  auto* gy = job.scratch<float>(job.pixels());
  Config config = {job.grid_of_tiles(), job.block};
  job.launch<to_luma>("luma", config, job.in, lumas, job.width, job.height);
  job.copy_to_host_and_back(lumas, job.pixels());
  job.launch<slope>("slope_x", config, lumas, gx, job.width, job.height, 1, 0);
  job.copy_to_host_and_back(gx, job.pixels());
  job.launch<slope>("slope_y", config, lumas, gy, job.width, job.height, 0, 1);
  job.copy_to_host_and_back(gy, job.pixels());
  job.launch<magnitude>("magnitude", config, job.in, gx, gy, job.out, job.width,
                        job.height);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Copying back after every pass: the bus is the bottleneck.",
                  .kind = Kind::trap, .footprint = {Footprint::Shape::tile},
                  .fix = "textbook");

}  // namespace
