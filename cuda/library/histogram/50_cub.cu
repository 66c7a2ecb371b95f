// 257 evenly spaced levels from 0 to 256 bound the 256 bins.
#include <cub/device/device_histogram.cuh>

#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cub.cuh"

namespace {

void launch(const Job& job) {
  run_cub(job, [&](void* space, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(space, bytes, job.input<unsigned char>(),
                                               job.output<int>(), 257, 0, 256,
                                               job.setting("n"), job.stream());
  });
}

WARPGLASS_VARIANT(launch, .lesson = "cub::DeviceHistogram: private bins, ready-made.",
                  .kind = Kind::library);

}  // namespace
