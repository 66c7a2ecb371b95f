// A warp walks down a strip of 128 columns, four for each lane. It keeps the last two
// rows of each of eight steps in registers. A new row completes a row of the first
// step, which completes a row of the second, and so on. East and west come by shuffles.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int most_steps = 8;
constexpr int strip = 128 - 2 * most_steps;  // without the halo
constexpr int band = 32;                     // rows

// Repeating the edge gives the same result as continuing the array with its mirror
// image. Then no step has to know where the edges are.
__device__ int mirrored(int index, int count) {
  while (index < 0 || index >= count)
    index = index < 0 ? -1 - index : 2 * count - 1 - index;
  return index;
}

__device__ float4 step_row(float4 north, float4 u, float4 south) {
  float west = __shfl_up_sync(~0u, u.w, 1);
  float east = __shfl_down_sync(~0u, u.x, 1);
  auto cell = [](float own, float around) { return own + 0.2f * (around - 4 * own); };
  return make_float4(cell(u.x, north.x + south.x + u.y + west),
                     cell(u.y, north.y + south.y + u.z + u.x),
                     cell(u.z, north.z + south.z + u.w + u.y),
                     cell(u.w, north.w + south.w + east + u.z));
}

__global__ void __launch_bounds__(256)
    diffuse(const float* __restrict__ now, float* __restrict__ next, int width,
            int height, int steps) {
  int lane = threadIdx.x % 32;
  int left = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * strip;
  int top = blockIdx.y * band;
  if (left >= width || top >= height) return;
  int x = left - most_steps + 4 * lane;
  bool owns = x >= left && x < min(left + strip, width);
  bool wide = width % 4 == 0 && x >= 0 && x < width;
  int4 from = make_int4(mirrored(x, width), mirrored(x + 1, width),
                        mirrored(x + 2, width), mirrored(x + 3, width));
  auto load = [&](int y) {
    const float* row = now + mirrored(y, height) * width;
    return wide ? *reinterpret_cast<const float4*>(row + x)
                : make_float4(row[from.x], row[from.y], row[from.z], row[from.w]);
  };

  float4 north[most_steps] = {};
  float4 middle[most_steps] = {};
  float4 coming = load(top - most_steps);
#pragma unroll 3
  for (int y = top - 2 * most_steps; y < min(top + band, height); ++y) {
    float4 row = coming;
    coming = load(y + most_steps + 1);
#pragma unroll
    for (int step = 0; step < most_steps; ++step) {
      float4 south = row;
      row = step < steps ? step_row(north[step], middle[step], south) : middle[step];
      north[step] = middle[step];
      middle[step] = south;
    }
    if (y < top || !owns) continue;
    float* to = next + y * width + x;
    if (wide) {
      *reinterpret_cast<float4*>(to) = row;
      continue;
    }
    to[0] = row.x;
    if (x + 1 < width) to[1] = row.y;
    if (x + 2 < width) to[2] = row.z;
    if (x + 3 < width) to[3] = row.w;
  }
}

void launch(const Job& job) {
  int steps = job.setting("steps");
  // A launch must not write what it still reads, so two buffers take turns.
  float* turns[] = {job.scratch<float>(job.pixels()), job.scratch<float>(job.pixels())};
  dim3 tile = {pieces(job.block.x, 32) * strip, band};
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
    launch, .lesson = "Eight steps a launch, all in registers.", .block = {64},
    .rules = {.min_block = {32}, .max_block = {256, 1, 1}, .block_x_multiple = 32},
    .footprint = {Footprint::Shape::tile},
    .steps = [](const warpglass::Work&) { return 16.0; });

}  // namespace
