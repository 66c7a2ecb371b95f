// Say how two numbers combine; Thrust writes the kernel and the launch.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "cuda/dialect/dialect.cuh"

namespace {

struct Add {
  __device__ float operator()(float a, float b) const { return a + b; }
};

void launch(const Job& job) {
  const auto* a = job.buffer<const float>("a");
  thrust::transform(thrust::cuda::par_nosync.on(job.stream()), a, a + job.setting("n"),
                    job.buffer<const float>("b"), job.output<float>(), Add{});
}

WARPGLASS_VARIANT(launch, .lesson = "thrust::transform over two arrays.",
                  .kind = Kind::library);

}  // namespace
