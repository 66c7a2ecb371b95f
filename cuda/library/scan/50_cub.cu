// CUB's scan is one pass with look-back, tuned for each GPU.
#include <cub/device/device_scan.cuh>

#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cub.cuh"

namespace {

void launch(const Job& job) {
  run_cub(job, [&](void* space, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(space, bytes, job.input<unsigned>(),
                                         job.output<unsigned>(), job.setting("n"),
                                         job.stream());
  });
}

WARPGLASS_VARIANT(launch,
                  .lesson = "cub::DeviceScan::InclusiveSum: look-back, ready-made.",
                  .kind = Kind::library);

}  // namespace
