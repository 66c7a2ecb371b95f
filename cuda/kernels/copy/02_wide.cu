// Each thread moves 16 bytes with one load and one store. With four times the bytes
// in flight, the memory never waits for a request.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void copy(const uchar4* in, uchar4* out, int pixels) {
  int i = 4 * thread_in_grid();
  if (i + 4 <= pixels) {
    *reinterpret_cast<uint4*>(out + i) = *reinterpret_cast<const uint4*>(in + i);
  } else {
    for (; i < pixels; ++i) out[i] = in[i];  // the last one to three pixels
  }
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.pixels(), 4 * job.block_threads()));
  job.launch<copy>("copy", {grid, job.block}, job.in, job.out, job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "16 bytes a thread: as fast as memory goes.",
                  .block = {256}, .footprint = {Footprint::Shape::run, 4});

}  // namespace
