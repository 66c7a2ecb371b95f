// Converting between bytes and floats is the slowest arithmetic here. With weights in
// 65,536ths, __dp2a multiplies two packed bytes at once, with no unpacking at all.
#include "cuda/dialect/dialect.cuh"

namespace {

__device__ unsigned to_gray(unsigned p) {
  unsigned sum = __dp2a_lo(19595u | 38470u << 16, p, 0u);  // .299 R + .587 G
  sum = __dp2a_hi(7471u, p, sum);                          // + .114 B
  return __byte_perm(sum, p, 0x7222);  // the sum's third byte three times, then alpha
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

WARPGLASS_VARIANT(launch, .lesson = "Integer weights: three instructions a pixel.",
                  .block = {256}, .footprint = {Footprint::Shape::run, 4});

}  // namespace
