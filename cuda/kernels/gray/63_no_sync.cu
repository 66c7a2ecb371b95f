// A trap. A launch only joins a queue, and returns at once. A clock around it times the
// queueing, so every kernel seems to take a few microseconds. The fix is to call
// cudaDeviceSynchronize() before the clock is read again, or to let the GPU do the
// timing, as the lab does for the times that it shows:
//
//   cudaEventRecord(start);
//   gray<<<grid, block>>>(in, out, width, height);
//   cudaEventRecord(stop);
//   cudaEventSynchronize(stop);
//   cudaEventElapsedTime(&milliseconds, start, stop);
#include <chrono>

#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void gray(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;  // the grid is rounded up

  uchar4 p = in[y * width + x];
  unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
  out[y * width + x] = make_uchar4(g, g, g, p.w);
}

void launch(const Job& job) {
  dim3 block = job.block;
  dim3 grid = job.grid_or(pieces(job.width, block.x), pieces(job.height, block.y));
  auto start = std::chrono::steady_clock::now();
  job.launch<gray>("gray", {grid, block}, job.in, job.out, job.width, job.height);
  auto took = std::chrono::steady_clock::now() - start;
  job.report_microseconds(std::chrono::duration<double, std::micro>(took).count());
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Timed without synchronising: the clock stops too soon.",
                  .kind = Kind::trap, .footprint = {Footprint::Shape::tile},
                  .fix = "textbook");

}  // namespace
