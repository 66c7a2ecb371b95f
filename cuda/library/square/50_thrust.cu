// Say what happens to one number; Thrust writes the kernel and the launch.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "cuda/dialect/dialect.cuh"

namespace {

struct Square {
  __device__ float operator()(float x) const { return x * x; }
};

void launch(const Job& job) {
  const auto* in = job.input<float>();
  thrust::transform(thrust::cuda::par_nosync.on(job.stream()), in, in + job.pixels(),
                    job.output<float>(), Square{});
}

WARPGLASS_VARIANT(launch, .lesson = "thrust::transform: the loop without the launch.",
                  .kind = Kind::library);

}  // namespace
