// A warp shares a row, so its loads are coalesced. That wins on long rows. The
// Laplacian has five entries in a row, which leaves 27 of the 32 lanes idle.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void multiply(const int* row_starts, const int* columns, const float* values,
                         const float* x, float* out, int rows) {
  int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  int lane = threadIdx.x % 32;
  if (row >= rows) return;

  float sum = 0;
  for (int i = row_starts[row] + lane; i < row_starts[row + 1]; i += 32)
    sum += values[i] * x[columns[i]];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0u, sum, distance);
  if (lane == 0) out[row] = sum;
}

void launch(const Job& job) {
  int rows = job.setting("rows");
  Config config = {job.grid_or(pieces(rows, pieces(job.block.x, 32))), job.block};
  job.launch<multiply>("multiply", config, job.buffer<int>("row_starts"),
                       job.buffer<int>("columns"), job.buffer<float>("values"),
                       job.buffer<float>("x"), job.output<float>(), rows);
}

WARPGLASS_VARIANT(
    launch, .lesson = "One warp a row: good for long rows, and bad for short ones.",
    .block = {256}, .rules = only_x(32, 32),
    .steps = [](const warpglass::Work&) { return 200.0; });

}  // namespace
