// NPP has the gradient's length for one channel. The integer luma before it and the
// packing after it are not in the library, so they are two small kernels.
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/npp.cuh"

namespace {

__global__ void to_luma(const uchar4* in, Npp8u* lumas, int pixels) {
  int i = thread_in_grid();
  if (i >= pixels) return;
  uchar4 p = in[i];
  lumas[i] = (299 * p.x + 587 * p.y + 114 * p.z) / 1000;
}

__global__ void to_pixels(const uchar4* in, const Npp16s* lengths, uchar4* out,
                          int pixels) {
  int i = thread_in_grid();
  if (i >= pixels) return;
  unsigned char edge = lengths[i] < 255 ? lengths[i] : 255;
  out[i] = make_uchar4(edge, edge, edge, in[i].w);
}

void launch(const Job& job) {
  auto* lumas = job.scratch<Npp8u>(job.pixels());
  auto* lengths = job.scratch<Npp16s>(job.pixels());
  NppiSize size = {job.width, job.height};
  Config config = {pieces(job.pixels(), 256), 256};
  job.launch<to_luma>("to_luma", config, job.in, lumas, job.pixels());
  WARPGLASS_CALL(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx, lumas, job.width, size,
                 {0, 0}, nullptr, 0, nullptr, 0, lengths, 2 * job.width, nullptr, 0,
                 size, NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE,
                 npp_context(job.stream()));
  job.launch<to_pixels>("to_pixels", config, job.in, lengths, job.out, job.pixels());
}

WARPGLASS_VARIANT(
    launch, .lesson = "NPP's gradient between two small kernels. It may truncate.",
    .kind = Kind::library, .why_unavailable = WARPGLASS_NPP("nppif"));

}  // namespace
