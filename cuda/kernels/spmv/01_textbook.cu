// The matrix is stored as compressed sparse rows (CSR): the entries of all rows one
// after another, and where each row starts. A thread takes a row. That suits short rows
// of equal length; one long row keeps its whole warp waiting.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void multiply(const int* row_starts, const int* columns, const float* values,
                         const float* x, float* out, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  float sum = 0;
  for (int i = row_starts[row]; i < row_starts[row + 1]; ++i)
    sum += values[i] * x[columns[i]];
  out[row] = sum;
}

void launch(const Job& job) {
  int rows = job.setting("rows");
  Config config = {job.grid_or(pieces(rows, job.block.x)), job.block};
  job.launch<multiply>("multiply", config, job.buffer<int>("row_starts"),
                       job.buffer<int>("columns"), job.buffer<float>("values"),
                       job.buffer<float>("x"), job.output<float>(), rows);
}

WARPGLASS_VARIANT(launch, .lesson = "One thread a row.", .block = {256},
                  .rules = only_x(), .footprint = {Footprint::Shape::run},
                  .best_emulated = true);

}  // namespace
