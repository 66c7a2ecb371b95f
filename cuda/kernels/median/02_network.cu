// A sorting network makes the same comparisons whatever the data. Nothing branches,
// and every index is a constant, so the window stays in registers. The compiler even
// drops the comparisons that cannot reach the middle.
#include "cuda/dialect/dialect.cuh"

namespace {

template <int Count>
__device__ unsigned middle_of(unsigned (&v)[Count]) {
#pragma unroll
  for (int round = 0; round < Count; ++round) {
#pragma unroll
    for (int i = round % 2; i + 1 < Count; i += 2) {
      unsigned low = min(v[i], v[i + 1]);
      v[i + 1] = max(v[i], v[i + 1]);
      v[i] = low;
    }
  }
  return v[Count / 2];
}

template <int Radius>
__global__ void median(const unsigned* in, unsigned* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  constexpr int side = 2 * Radius + 1;
  unsigned result = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    unsigned window[side * side];
#pragma unroll
    for (int i = 0; i < side * side; ++i) {
      unsigned p = in[clamp(y + i / side - Radius, height) * width +
                      clamp(x + i % side - Radius, width)];
      window[i] = p >> shift & 255;
    }
    result |= middle_of(window) << shift;
  }
  out[y * width + x] = result;
}

void launch(const Job& job) {
  Config config = {job.grid_of_tiles(), job.block};
  if (job.setting("radius") == 1) {
    job.launch<median<1>>("median", config, job.in_words, job.out_words, job.width,
                          job.height);
  } else {
    job.launch<median<2>>("median", config, job.in_words, job.out_words, job.width,
                          job.height);
  }
}

WARPGLASS_VARIANT(
    launch, .lesson = "A sorting network: no branches, all in registers.",
    .block = {32, 8}, .footprint = {Footprint::Shape::tile},
    .steps = [](const warpglass::Work& work) { return 8 * steps_for_square(work); });

}  // namespace
