// NPP's colour twist multiplies each pixel by a matrix; three equal rows make gray.
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/npp.cuh"

namespace {

void launch(const Job& job) {
  const Npp32f twist[3][4] = {
      {.299f, .587f, .114f, 0}, {.299f, .587f, .114f, 0}, {.299f, .587f, .114f, 0}};
  int row_bytes = 4 * job.width;
  WARPGLASS_CALL(nppiColorTwist32f_8u_C4R_Ctx, job.input<Npp8u>(), row_bytes,
                 job.output<Npp8u>(), row_bytes, {job.width, job.height}, twist,
                 npp_context(job.stream()));
}

WARPGLASS_VARIANT(launch,
                  .lesson = "One NPP call. It may round where the reference truncates.",
                  .kind = Kind::library, .why_unavailable = WARPGLASS_NPP("nppicc"));

}  // namespace
