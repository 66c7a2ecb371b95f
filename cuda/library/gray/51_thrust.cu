// Say what happens to one pixel; Thrust chooses the launch and the access width.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "cuda/dialect/dialect.cuh"

namespace {

struct ToGray {
  __device__ uchar4 operator()(uchar4 p) const {
    unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
    return make_uchar4(g, g, g, p.w);
  }
};

void launch(const Job& job) {
  thrust::transform(thrust::cuda::par_nosync.on(job.stream()), job.in,
                    job.in + job.pixels(), job.out, ToGray{});
}

WARPGLASS_VARIANT(launch,
                  .lesson = "thrust::transform: no blocks, no grid, no bounds check.",
                  .kind = Kind::library);

}  // namespace
