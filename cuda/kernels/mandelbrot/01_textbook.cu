// The threads of a warp leave the loop at different times, and all wait for the last:
// divergence. Blocks inside the set run hundreds of times longer than those far
// outside: load imbalance. The replay shows both, coloured by duration.
// Built with --fmad=false: near the set, one rounding that differs from the CPU's
// grows.
#include "core/operations/plane.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

using warpglass::Plane;

__global__ void mandelbrot(const Plane* plane, unsigned* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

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
  out[y * width + x] =
      steps == most ? Plane::inside : plane->colours[steps % Plane::shades];
}

void launch(const Job& job) {
  Plane plane(job.work());
  job.launch<mandelbrot>("mandelbrot", {job.grid_of_tiles(), job.block},
                         job.upload(&plane, 1), job.out_words, job.width, job.height);
}

WARPGLASS_VARIANT(
    launch, .lesson = "One thread a pixel: divergence and load imbalance.",
    .footprint = {Footprint::Shape::tile},
    .steps = [](const warpglass::Work& work) { return work.setting("iterations"); },
    .doubles = true);

}  // namespace
