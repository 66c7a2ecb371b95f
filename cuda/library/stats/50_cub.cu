// CUB's reduction, over an iterator that works each pixel's luma out on the way.
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>

#include "core/operations/totals.hpp"
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cub.cuh"

namespace {

using warpglass::Totals;

struct OfPixel {
  __host__ __device__ Totals operator()(uchar4 p) const {
    unsigned value = Luma{}(p);
    return {value, value * value};
  }
};

struct Add {
  __host__ __device__ Totals operator()(Totals a, Totals b) const {
    return {a.sum + b.sum, a.squares + b.squares};
  }
};

void launch(const Job& job) {
  auto values = thrust::make_transform_iterator(job.in, OfPixel{});
  run_cub(job, [&](void* space, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(space, bytes, values, job.output<Totals>(),
                                     job.pixels(), Add{}, Totals{}, job.stream());
  });
}

WARPGLASS_VARIANT(launch, .lesson = "cub::DeviceReduce: the tuned tree, ready-made.",
                  .kind = Kind::library);

}  // namespace
