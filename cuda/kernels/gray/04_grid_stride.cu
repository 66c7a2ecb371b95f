// Starting a block costs more than converting its few pixels. Launch only enough
// blocks to fill the GPU, and let each thread stride on by the size of the grid.
// Any grid now covers the picture.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    uchar4 p = in[i];
    unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
    out[i] = make_uchar4(g, g, g, p.w);
  }
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(job.pixels()));
  job.launch<gray>("gray", {grid, job.block}, job.in, job.out, job.pixels());
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Fewer blocks, and each thread loops: any grid works.",
                  .block = {256}, .footprint = {Footprint::Shape::run},
                  .strides = true);

}  // namespace
