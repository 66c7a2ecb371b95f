// CUB's radix sort is stable. With one-byte keys it needs a single pass.
#include <cub/device/device_radix_sort.cuh>

#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cub.cuh"

namespace {

__global__ void make_keys(const uchar4* in, unsigned char* keys, int pixels) {
  int i = thread_in_grid();
  if (i < pixels) keys[i] = Luma{}(in[i]);
}

void launch(const Job& job) {
  auto* keys = job.scratch<unsigned char>(job.pixels());
  auto* sorted_keys = job.scratch<unsigned char>(job.pixels());
  job.launch<make_keys>("make_keys", {pieces(job.pixels(), 256), 256}, job.in, keys,
                        job.pixels());
  run_cub(job, [&](void* space, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(space, bytes, keys, sorted_keys,
                                           job.in_words, job.out_words, job.pixels(), 0,
                                           8, job.stream());
  });
}

WARPGLASS_VARIANT(launch,
                  .lesson = "cub::DeviceRadixSort: years of tuning in one call.",
                  .kind = Kind::library);

}  // namespace
