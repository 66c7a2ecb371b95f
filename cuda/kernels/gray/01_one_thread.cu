// The CPU's loop, moved to the GPU as it is. One thread waits for every load in turn
// while thousands of cores stand idle: far slower than the CPU, but right.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int pixels) {
  for (int i = 0; i < pixels; ++i) {
    uchar4 p = in[i];
    unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
    out[i] = make_uchar4(g, g, g, p.w);
  }
}

void launch(const Job& job) {
  job.launch<gray>("gray", {job.grid_or(1), job.block}, job.in, job.out, job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "One thread does it all. A GPU core alone is slow.",
                  .block = {1},
                  .rules = {.max_block = {1, 1, 1}, .max_grid = {1, 1, 1}},
                  .strides = true);

}  // namespace
