// The set has no holes, so a tile whose border has one count all round has it inside
// too. A block tests its tile's border, and fills the tile if it can. Otherwise it
// launches four blocks for the quarters, from the GPU: dynamic parallelism.
// Built with --fmad=false: near the set, one rounding that differs from the CPU's
// grows.
#include "core/operations/plane.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

using warpglass::ChildLaunches;
using warpglass::Plane;

constexpr int largest = 256;
constexpr int smallest = 32;

struct Picture {
  const Plane* plane;
  unsigned* out;
  int width;
  int height;
  ChildLaunches* log;
};

__device__ int steps_at(const Plane* plane, int x, int y) {
  double cr = plane->left + x * plane->step;
  double ci = plane->top - y * plane->step;
  double r = 0;
  double i = 0;
  int most = plane->iterations;
  int steps = 0;
  for (; steps < most && r * r + i * i <= 4; ++steps) {
    double next = r * r - i * i + cr;
    i = 2 * r * i + ci;
    r = next;
  }
  return steps;
}

// The count that all the border has, or -1.
__device__ int border_steps(const Plane* plane, int left, int top, int wide, int high) {
  __shared__ int range[2];
  if (thread_in_block() == 0) {
    range[0] = plane->iterations;
    range[1] = 0;
  }
  __syncthreads();
  for (int n = thread_in_block(); n < 2 * (wide + high); n += threads_in_block()) {
    int along = n / 2;
    int x = along < wide ? along : n % 2 * (wide - 1);
    int y = along < wide ? n % 2 * (high - 1) : along - wide;
    int steps = steps_at(plane, left + x, top + y);
    atomicMin(&range[0], steps);
    atomicMax(&range[1], steps);
  }
  __syncthreads();
  // A tile around the origin may hold the whole set.
  double x = -plane->left / plane->step - left;
  double y = plane->top / plane->step - top;
  bool hides_set =
      x >= 0 && x < wide && y >= 0 && y < high && range[0] < plane->iterations;
  return range[0] == range[1] && !hides_set ? range[0] : -1;
}

// NOLINTNEXTLINE(misc-no-recursion): that is the lesson
__global__ void subdivide(Picture picture, int left, int top, int side, int depth) {
  left += blockIdx.x * side;
  top += blockIdx.y * side;
  int wide = min(side, picture.width - left);
  int high = min(side, picture.height - top);
  if (wide <= 0 || high <= 0 || blockIdx.z > 0) return;
  const Plane* plane = picture.plane;
  int common = border_steps(plane, left, top, wide, high);

  __shared__ bool handed_on;
  if (thread_in_block() == 0) {
    // The queue of launches can be full; then this block does the work itself.
    handed_on = common < 0 && side > smallest &&
                launch_child(subdivide, dim3(2, 2), blockDim, picture, left, top,
                             side / 2, depth + 1);
    unsigned entry = handed_on ? atomicAdd(&picture.log->count, 1u) : ~0u;
    if (entry < ChildLaunches::most)
      picture.log->tiles[entry] = {left, top, side, depth};
  }
  __syncthreads();
  if (handed_on) return;

  for (int n = thread_in_block(); n < wide * high; n += threads_in_block()) {
    int x = left + n % wide;
    int y = top + n / wide;
    int steps = common >= 0 ? common : steps_at(plane, x, y);
    picture.out[y * picture.width + x] = steps == plane->iterations
                                             ? Plane::inside
                                             : plane->colours[steps % Plane::shades];
  }
}

void launch(const Job& job) {
  Plane plane(job.work());
  Picture picture = {job.upload(&plane, 1), job.out_words, job.width, job.height,
                     job.child_launch_log()};
  dim3 grid = job.grid_or(pieces(job.width, largest), pieces(job.height, largest));
  job.launch<subdivide>("subdivide", {grid, job.block, 0, {largest, largest}}, picture,
                        0, 0, largest, 0);
}

WARPGLASS_VARIANT(
    launch, .lesson = "Dynamic parallelism: only tiles with detail launch children.",
    .block = {256}, .rules = {.min_block = {32, 1, 1}},
    .steps = [](const warpglass::Work& work) { return work.setting("iterations"); },
    .doubles = true, .nested = true);

}  // namespace
