// CUB's sum is two launches: many blocks add up their parts, and one adds the parts.
#include <cub/device/device_reduce.cuh>

#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cub.cuh"

namespace {

void launch(const Job& job) {
  run_cub(job, [&](void* space, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(space, bytes, job.input<float>(), job.output<float>(),
                                  job.setting("n"), job.stream());
  });
}

WARPGLASS_VARIANT(launch,
                  .lesson = "cub::DeviceReduce::Sum: the tuned tree, ready-made.",
                  .kind = Kind::library);

}  // namespace
