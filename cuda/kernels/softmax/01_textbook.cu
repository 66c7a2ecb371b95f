// A launch for each part of the formula. exp overflows above 88, so each row's largest
// number is taken off first. A thread walks along a whole row, far from its neighbours.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void find_largest(const float* x, float* largest, int rows, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float most = x[row * n];
  for (int i = 1; i < n; ++i) most = fmaxf(most, x[row * n + i]);
  largest[row] = most;
}

__global__ void add_powers(const float* x, const float* largest, float* sums, int rows,
                           int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += expf(x[row * n + i] - largest[row]);
  sums[row] = sum;
}

__global__ void divide(const float* x, const float* largest, const float* sums,
                       float* out, int rows, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int i = 0; i < n; ++i)
    out[row * n + i] = expf(x[row * n + i] - largest[row]) / sums[row];
}

void launch(const Job& job) {
  int rows = job.setting("rows");
  int n = job.setting("n");
  const auto* x = job.input<float>();
  auto* largest = job.scratch<float>(rows);
  auto* sums = job.scratch<float>(rows);
  Config config = {job.grid_or(pieces(rows, job.block.x)), job.block};
  job.launch<find_largest>("find_largest", config, x, largest, rows, n);
  job.launch<add_powers>("add_powers", config, x, largest, sums, rows, n);
  job.launch<divide>("divide", config, x, largest, sums, job.output<float>(), rows, n);
}

WARPGLASS_VARIANT(launch, .lesson = "Three launches, with a thread for each row.",
                  .block = {32}, .rules = only_x(),
                  .footprint = {Footprint::Shape::rows});

}  // namespace
