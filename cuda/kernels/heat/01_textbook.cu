// A step needs the whole of the step before, and only the end of a launch makes all
// blocks wait for each other. So each step is a launch, which moves the whole array.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void diffuse(const float* now, float* next, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float u = now[y * width + x];
  float north = now[max(y - 1, 0) * width + x];
  float south = now[min(y + 1, height - 1) * width + x];
  float east = now[y * width + min(x + 1, width - 1)];
  float west = now[y * width + max(x - 1, 0)];
  next[y * width + x] = u + 0.2f * (north + south + east + west - 4 * u);
}

void launch(const Job& job) {
  int steps = job.setting("steps");
  // A launch must not write what it still reads, so two buffers take turns.
  float* turns[] = {job.scratch<float>(job.pixels()), job.scratch<float>(job.pixels())};
  Config config = {job.grid_of_tiles(), job.block};
  const auto* now = job.input<float>();
  for (int step = 1; step <= steps; ++step) {
    float* next = step == steps ? job.output<float>() : turns[step % 2];
    job.launch<diffuse>("diffuse", config, now, next, job.width, job.height);
    now = next;
  }
}

WARPGLASS_VARIANT(launch,
                  .lesson = "A launch for each step, and a thread for each cell.",
                  .block = {32, 8}, .footprint = {Footprint::Shape::tile},
                  .best_emulated = true);

}  // namespace
