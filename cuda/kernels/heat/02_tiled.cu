// Five threads need each cell, so the block loads its tile into shared memory, with a
// halo of one cell. It gains little: the cache was already serving those repeats, and
// each step still moves the whole array.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void diffuse(const float* now, float* next, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int pitch = blockDim.x + 2;
  float* own = dynamic_shared<float>() + (threadIdx.y + 1) * pitch + threadIdx.x + 1;
  auto load = [&](int right, int down) {
    own[down * pitch + right] =
        now[clamp(y + down, height) * width + clamp(x + right, width)];
  };
  load(0, 0);
  if (threadIdx.x == 0) load(-1, 0);
  if (threadIdx.x == blockDim.x - 1) load(1, 0);
  if (threadIdx.y == 0) load(0, -1);
  if (threadIdx.y == blockDim.y - 1) load(0, 1);
  __syncthreads();

  if (x >= width || y >= height) return;
  float u = own[0];
  next[y * width + x] =
      u + 0.2f * (own[-pitch] + own[pitch] + own[1] + own[-1] - 4 * u);
}

void launch(const Job& job) {
  int steps = job.setting("steps");
  // A launch must not write what it still reads, so two buffers take turns.
  float* turns[] = {job.scratch<float>(job.pixels()), job.scratch<float>(job.pixels())};
  Config config = {job.grid_of_tiles(), job.block,
                   sizeof(float) * (job.block.x + 2) * (job.block.y + 2)};
  const auto* now = job.input<float>();
  for (int step = 1; step <= steps; ++step) {
    float* next = step == steps ? job.output<float>() : turns[step % 2];
    job.launch<diffuse>("diffuse", config, now, next, job.width, job.height);
    now = next;
  }
}

WARPGLASS_VARIANT(
    launch, .lesson = "Shared tiles with a halo. The cache had done most of that.",
    .block = {32, 8}, .rules = {.max_block = {~0U, ~0U, 1}},
    .footprint = {Footprint::Shape::tile},
    .steps = [](const warpglass::Work&) { return 4.0; });

}  // namespace
