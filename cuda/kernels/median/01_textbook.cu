// Each thread sorts its window, once for each channel. The array is indexed by a
// variable, so it lives in slow local memory, and every thread branches its own way.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void median(const unsigned char* in, unsigned char* out, int width,
                       int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  for (int channel = 0; channel < 4; ++channel) {
    int sorted[25];
    int count = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        int value =
            in[(clamp(y + dy, height) * width + clamp(x + dx, width)) * 4 + channel];
        int i = count++;  // insertion sort
        for (; i > 0 && sorted[i - 1] > value; --i) sorted[i] = sorted[i - 1];
        sorted[i] = value;
      }
    }
    out[(y * width + x) * 4 + channel] = sorted[count / 2];
  }
}

void launch(const Job& job) {
  job.launch<median>("median", {job.grid_of_tiles(), job.block},
                     job.input<unsigned char>(), job.output<unsigned char>(), job.width,
                     job.height, job.setting("radius"));
}

WARPGLASS_VARIANT(
    launch, .lesson = "Every thread sorts its window, with branches.",
    .footprint = {Footprint::Shape::tile},
    .steps = [](const warpglass::Work& work) { return 16 * steps_for_square(work); });

}  // namespace
