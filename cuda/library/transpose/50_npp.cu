// NPP's transpose for four 8-bit channels.
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/npp.cuh"

namespace {

void launch(const Job& job) {
  WARPGLASS_CALL(nppiTranspose_8u_C4R_Ctx, job.input<Npp8u>(), 4 * job.width,
                 job.output<Npp8u>(), 4 * job.height, {job.width, job.height},
                 npp_context(job.stream()));
}

WARPGLASS_VARIANT(launch, .lesson = "One NPP call.", .kind = Kind::library,
                  .why_unavailable = WARPGLASS_NPP("nppidei"));

}  // namespace
