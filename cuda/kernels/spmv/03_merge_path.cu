// Think of the entries and the ends of the rows as one merged list. Each block takes an
// equal piece of that list, so neither long rows nor empty ones overload it. Its loads
// are coalesced. A row that goes on in the next block leaves a carry.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int items = 12;  // for each thread

struct Carry {
  int row;
  float sum;
};

// A warp for each piece finds how many rows end before it. It tries 32 at a time.
__global__ void partition(const int* row_starts, int* row_at, int rows, int piece,
                          int count) {
  int index = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (index > count) return;
  int length = index * piece;
  int low = 0;
  for (int high = min(rows, length); low < high;) {
    int gap = pieces(high - low, 32);
    int tried = low + (threadIdx.x % 32 + 1) * gap;
    low += gap * __popc(__ballot_sync(
                     ~0u, tried <= high && row_starts[tried] + tried <= length));
    high = min(high, low + gap - 1);
  }
  if (threadIdx.x % 32 == 0) row_at[index] = low;
}

__global__ void multiply(const int* __restrict__ row_starts,
                         const int* __restrict__ columns,
                         const float* __restrict__ values, const float* __restrict__ x,
                         float* __restrict__ out, const int* __restrict__ row_at,
                         Carry* carries, int length) {
  int piece = blockDim.x * items;
  if (blockIdx.x >= pieces(length, piece)) return;
  int first_row = row_at[blockIdx.x];
  int last_row = row_at[blockIdx.x + 1];
  int begin = blockIdx.x * piece - first_row;
  int end = min((blockIdx.x + 1) * piece, length) - last_row;

  // All loads first, so that they overlap. Entries and rows' ends fill the piece.
  float own[items];
  int index[items];
#pragma unroll
  for (int i = 0; i < items; ++i) {
    int at = begin + i * blockDim.x + threadIdx.x;
    bool is_entry = at < end;
    own[i] = is_entry ? values[at] : 0;
    index[i] =
        is_entry ? columns[at] : row_starts[min(first_row + 1 + at - end, last_row)];
  }
  auto* terms = dynamic_shared<float>();
  auto* stops = dynamic_shared<int>() + end - begin;
#pragma unroll
  for (int i = 0; i < items; ++i) {
    int at = i * blockDim.x + threadIdx.x;
    terms[at] = at < end - begin ? own[i] * x[index[i]] : __uint_as_float(index[i]);
  }
  __syncthreads();

  for (int row = threadIdx.x; row <= last_row - first_row; row += blockDim.x) {
    bool ends_here = row < last_row - first_row;
    int stop = ends_here ? stops[row] : end;
    float sum = 0;
    for (int i = row == 0 ? begin : stops[row - 1]; i < stop; ++i)
      sum += terms[i - begin];
    if (ends_here) {
      out[first_row + row] = sum;
    } else {
      carries[blockIdx.x] = {last_row, sum};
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
  auto* row_at = job.scratch<int>(blocks + 1);
  job.launch<partition>(
      "partition", {.grid = pieces(blocks + 1, 8), .block = 256, .prepares = true},
      job.buffer<int>("row_starts"), row_at, rows, job.block.x * items, blocks);
  Config config = {job.grid_or(blocks), job.block, sizeof(float) * job.block.x * items};
  job.launch<multiply>("multiply", config, job.buffer<int>("row_starts"),
                       job.buffer<int>("columns"), job.buffer<float>("values"),
                       job.buffer<float>("x"), out, row_at, carries, rows + entries);
  blocks = config.grid.x < blocks ? config.grid.x : blocks;
  job.launch<add_carries>("add_carries", {pieces(blocks, 256), 256}, carries, out,
                          blocks, rows);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Merge path: equal work for each block, whatever the rows.",
                  .block = {256}, .rules = only_x(32, 64));

}  // namespace
