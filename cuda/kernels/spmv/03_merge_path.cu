// Think of the entries and the ends of the rows as one merged list. Each block takes an
// equal piece of that list, so neither long rows nor empty ones overload it. Its loads
// are coalesced. A row that goes on in the next block leaves a carry.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int items = 8;  // for each thread

struct Carry {
  int row;
  float sum;
};

// How many rows end among the list's first `length` items. The warp tries 32 at a time.
__device__ int rows_within(const int* row_starts, int rows, int length) {
  int low = 0;
  for (int high = min(rows, length); low < high;) {
    int gap = pieces(high - low, 32);
    int tried = low + (threadIdx.x % 32 + 1) * gap;
    low += gap * __popc(__ballot_sync(
                     ~0u, tried <= high && row_starts[tried] + tried <= length));
    high = min(high, low + gap - 1);
  }
  return low;
}

__global__ void multiply(const int* row_starts, const int* columns, const float* values,
                         const float* x, float* out, Carry* carries, int rows,
                         int entries) {
  int piece = blockDim.x * items;
  if (blockIdx.x >= pieces(rows + entries, piece)) return;
  auto boundary = [&](int side) {
    return min(static_cast<int>(blockIdx.x + side) * piece, rows + entries);
  };
  __shared__ int row_at[2];
  if (threadIdx.x < 64) {
    int found = rows_within(row_starts, rows, boundary(threadIdx.x / 32));
    if (threadIdx.x % 32 == 0) row_at[threadIdx.x / 32] = found;
  }
  __syncthreads();

  int begin = boundary(0) - row_at[0];
  int end = boundary(1) - row_at[1];
  auto* terms = dynamic_shared<float>();
#pragma unroll 8
  for (int i = begin + threadIdx.x; i < end; i += blockDim.x)
    terms[i - begin] = values[i] * x[columns[i]];
  __syncthreads();

  for (int row = row_at[0] + threadIdx.x; row <= row_at[1]; row += blockDim.x) {
    bool ends_here = row < row_at[1];
    int stop = ends_here ? row_starts[row + 1] : end;
    float sum = 0;
    for (int i = max(row_starts[row], begin); i < stop; ++i) sum += terms[i - begin];
    if (ends_here) {
      out[row] = sum;
    } else {
      carries[blockIdx.x] = {row, sum};
    }
  }
}

__global__ void add_carries(const Carry* carries, float* out, int count, int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && carries[i].row < rows)
    atomicAdd(&out[carries[i].row], carries[i].sum);
}

void launch(const Job& job) {
  int rows = job.setting("rows");
  int entries = job.setting("entries");
  unsigned blocks = pieces(rows + entries, job.block.x * items);
  auto* carries = job.scratch<Carry>(blocks);
  auto* out = job.output<float>();
  Config config = {job.grid_or(blocks), job.block, sizeof(float) * job.block.x * items};
  job.launch<multiply>("multiply", config, job.buffer<int>("row_starts"),
                       job.buffer<int>("columns"), job.buffer<float>("values"),
                       job.buffer<float>("x"), out, carries, rows, entries);
  blocks = config.grid.x < blocks ? config.grid.x : blocks;
  job.launch<add_carries>("add_carries", {pieces(blocks, 256), 256}, carries, out,
                          blocks, rows);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Merge path: equal work for each block, whatever the rows.",
                  .block = {256}, .rules = only_x(32, 64));

}  // namespace
