// One instruction compares both 16-bit halves of a word. The high byte of a half
// decides its order, so a pixel as it is sorts green and alpha, and a pixel shifted
// by one byte sorts red and blue: two networks instead of four.
#include "cuda/dialect/dialect.cuh"

namespace {

template <int Count>
__device__ unsigned middle_of(unsigned (&v)[Count]) {
#pragma unroll
  for (int round = 0; round < Count; ++round) {
#pragma unroll
    for (int i = round % 2; i + 1 < Count; i += 2) {
      unsigned low = __vminu2(v[i], v[i + 1]);
      v[i + 1] = __vmaxu2(v[i], v[i + 1]);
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
  unsigned green_alpha[side * side];
  unsigned red_blue[side * side];
#pragma unroll
  for (int i = 0; i < side * side; ++i) {
    green_alpha[i] = in[clamp(y + i / side - Radius, height) * width +
                        clamp(x + i % side - Radius, width)];
    red_blue[i] = green_alpha[i] << 8;
  }
  out[y * width + x] = __byte_perm(middle_of(red_blue), middle_of(green_alpha), 0x7351);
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
    launch, .lesson = "Packed min and max: two channels an instruction.",
    .block = {32, 8}, .footprint = {Footprint::Shape::tile},
    .steps = [](const warpglass::Work& work) { return 8 * steps_for_square(work); });

}  // namespace
