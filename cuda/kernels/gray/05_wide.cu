// Memory is the limit, and 4-byte loads keep too few bytes in flight to reach it.
// Each thread now moves four pixels with one 16-byte load and one 16-byte store.
#include "cuda/dialect/dialect.cuh"

namespace {

// Red is the lowest byte of a packed pixel.
__device__ unsigned to_gray(unsigned p) {
  unsigned g = .299f * (p & 255) + .587f * (p >> 8 & 255) + .114f * (p >> 16 & 255);
  return g * 0x010101 | (p & 0xFF000000);
}

__global__ void gray(const unsigned* in, unsigned* out, int pixels) {
  int i = 4 * thread_in_grid();
  if (i + 4 <= pixels) {
    uint4 p = *reinterpret_cast<const uint4*>(in + i);
    *reinterpret_cast<uint4*>(out + i) =
        make_uint4(to_gray(p.x), to_gray(p.y), to_gray(p.z), to_gray(p.w));
  } else {
    for (; i < pixels; ++i) out[i] = to_gray(in[i]);  // the last one to three pixels
  }
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.pixels(), 4 * job.block_threads()));
  job.launch<gray>("gray", {grid, job.block}, job.in_words, job.out_words,
                   job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "16-byte accesses: four pixels a thread.",
                  .block = {256}, .footprint = {Footprint::Shape::run, 4},
                  .best_emulated = true);

}  // namespace
