// CUB's histogram and scan, and one small kernel to apply the result.
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cub.cuh"

namespace {

__global__ void apply(const uchar4* in, uchar4* out, const unsigned* at_most,
                      int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    uchar4 p = in[i];
    unsigned char g = at_most[Luma{}(p)] * (255.f / pixels) + .5f;
    out[i] = make_uchar4(g, g, g, p.w);
  }
}

struct LumaByte {
  __host__ __device__ unsigned char operator()(uchar4 p) const { return Luma{}(p); }
};

void launch(const Job& job) {
  auto* counts = job.scratch<unsigned>(256);
  auto lumas = thrust::make_transform_iterator(job.in, LumaByte{});
  run_cub(job, [&](void* space, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(space, bytes, lumas, counts, 257, 0, 256,
                                               job.pixels(), job.stream());
  });
  run_cub(job, [&](void* space, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(space, bytes, counts, counts, 256,
                                         job.stream());
  });
  job.launch<apply>("apply",
                    {job.blocks_to_fill_gpu(job.pixels()), job.block_threads()}, job.in,
                    job.out, counts, job.pixels());
}

WARPGLASS_VARIANT(launch,
                  .lesson = "CUB's histogram and scan, and one kernel to apply them.",
                  .kind = Kind::library);

}  // namespace
