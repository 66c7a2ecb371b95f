// NPP's median filter, with the same repeated border.
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/npp.cuh"

namespace {

void launch(const Job& job) {
  int radius = job.setting("radius");
  NppiSize size = {job.width, job.height};
  NppiSize window = {2 * radius + 1, 2 * radius + 1};
  NppStreamContext context = npp_context(job.stream());
  Npp32u work_bytes = 0;
  WARPGLASS_CALL(nppiFilterMedianBorderGetBufferSize_8u_C4R_Ctx, size, window,
                 &work_bytes, NPP_BORDER_REPLICATE, context);
  WARPGLASS_CALL(nppiFilterMedianBorder_8u_C4R_Ctx, job.input<Npp8u>(), 4 * job.width,
                 size, {0, 0}, job.output<Npp8u>(), 4 * job.width, size, window,
                 {radius, radius}, job.scratch<Npp8u>(work_bytes + 1),
                 NPP_BORDER_REPLICATE, context);
}

WARPGLASS_VARIANT(launch, .lesson = "One NPP call, with the same borders.",
                  .kind = Kind::library, .why_unavailable = WARPGLASS_NPP("nppif"));

}  // namespace
