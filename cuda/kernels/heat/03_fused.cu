// With a halo of four cells, a block can take four steps before it needs its
// neighbours. Each step spoils one more ring of the halo. Some cells are computed
// twice, but the array moves a quarter as often.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int most_steps = 4;
constexpr int columns = 64;  // with the halo
constexpr int rows = 40;

// Repeating the edge gives the same result as continuing the array with its mirror
// image. Then no step has to know where the edges are.
__device__ int mirrored(int index, int count) {
  while (index < 0 || index >= count)
    index = index < 0 ? -1 - index : 2 * count - 1 - index;
  return index;
}

__global__ void diffuse(const float* now, float* next, int width, int height,
                        int steps) {
  __shared__ float tile[2][rows][columns];
  int left = blockIdx.x * (columns - 2 * most_steps) - most_steps;
  int top = blockIdx.y * (rows - 2 * most_steps) - most_steps;
  if (left + most_steps >= width || top + most_steps >= height) return;
  // The block's threads share all cells but the outer rings.
  auto for_cells = [](int rings, auto work) {
    for (int y = rings + threadIdx.y; y < rows - rings; y += blockDim.y) {
      for (int x = rings + threadIdx.x; x < columns - rings; x += blockDim.x)
        work(x, y);
    }
  };

  for_cells(0, [&](int x, int y) {
    tile[0][y][x] = now[mirrored(top + y, height) * width + mirrored(left + x, width)];
  });
  __syncthreads();
  for (int step = 1; step <= steps; ++step) {
    auto& u = tile[1 - step % 2];
    for_cells(step, [&](int x, int y) {
      float around = u[y - 1][x] + u[y + 1][x] + u[y][x + 1] + u[y][x - 1];
      tile[step % 2][y][x] = u[y][x] + 0.2f * (around - 4 * u[y][x]);
    });
    __syncthreads();
  }
  for_cells(most_steps, [&](int x, int y) {
    if (left + x < width && top + y < height)
      next[(top + y) * width + left + x] = tile[steps % 2][y][x];
  });
}

void launch(const Job& job) {
  int steps = job.setting("steps");
  // A launch must not write what it still reads, so two buffers take turns.
  float* turns[] = {job.scratch<float>(job.pixels()), job.scratch<float>(job.pixels())};
  dim3 tile = {columns - 2 * most_steps, rows - 2 * most_steps};
  Config config = {job.grid_or(pieces(job.width, tile.x), pieces(job.height, tile.y)),
                   job.block, 0, tile};
  const auto* now = job.input<float>();
  for (int done = 0; done < steps; done += most_steps) {
    bool last = done + most_steps >= steps;
    float* next = last ? job.output<float>() : turns[done / most_steps % 2];
    job.launch<diffuse>("diffuse", config, now, next, job.width, job.height,
                        last ? steps - done : most_steps);
    now = next;
  }
}

WARPGLASS_VARIANT(
    launch, .lesson = "Four steps a launch, in a tile with a wide halo.",
    .block = {64, 4}, .rules = {.max_block = {~0U, ~0U, 1}},
    .footprint = {Footprint::Shape::tile},
    .steps = [](const warpglass::Work&) { return 4.0; });

}  // namespace
