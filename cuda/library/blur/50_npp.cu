// NPP's separable Gaussian, given the same weights and the same repeated border.
#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/npp.cuh"

namespace {

void launch(const Job& job) {
  warpglass::Gaussian gaussian(job.work());
  NppiSize size = {job.width, job.height};
  int row_bytes = 4 * job.width;
  WARPGLASS_CALL(nppiFilterGaussAdvancedBorder_8u_C4R_Ctx, job.input<Npp8u>(),
                 row_bytes, size, {0, 0}, job.output<Npp8u>(), row_bytes, size,
                 gaussian.taps(), job.upload(gaussian.weights, gaussian.taps()),
                 NPP_BORDER_REPLICATE, npp_context(job.stream()));
}

WARPGLASS_VARIANT(launch, .lesson = "One NPP call, with the same weights and borders.",
                  .kind = Kind::library, .steps = steps_for_square,
                  .why_unavailable = WARPGLASS_NPP("nppif"));

}  // namespace
