// A trap. Kogge-Stone reads and writes the same array in each step. With one barrier, a
// thread may read a cell that its owner has already changed.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void scan_blocks(const unsigned* x, unsigned* out, unsigned* totals, int n) {
  __shared__ unsigned sums[1024];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? x[i] : 0;
  __syncthreads();

  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    if (t >= stride) sums[t] += sums[t - stride];
    __syncthreads();
  }
  if (i < n) out[i] = sums[t];
  if (t == blockDim.x - 1) totals[blockIdx.x] = sums[t];
}

__global__ void add_totals(unsigned* out, const unsigned* totals, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += totals[blockIdx.x - 1];
}

// A block knows nothing of the blocks before it. So their totals are scanned in the
// same way, and added afterwards.
// NOLINTNEXTLINE(misc-no-recursion)
void scan_all(const Job& job, dim3 grid, const unsigned* x, unsigned* out, int n) {
  unsigned blocks = pieces(n, job.block.x);
  auto* totals = job.scratch<unsigned>(grid.x > blocks ? grid.x : blocks);
  job.launch<scan_blocks>("scan_blocks", {grid, job.block}, x, out, totals, n);
  if (blocks == 1 || job.block.x == 1) return;
  scan_all(job, pieces(blocks, job.block.x), totals, totals, blocks);
  job.launch<add_totals>("add_totals", {grid, job.block}, out, totals, n);
}

void launch(const Job& job) {
  int n = job.setting("n");
  scan_all(job, job.grid_or(pieces(n, job.block.x)), job.input<unsigned>(),
           job.output<unsigned>(), n);
}

WARPGLASS_VARIANT(
    launch, .lesson = "No barrier between reading and writing: numbers count twice.",
    .kind = Kind::trap, .block = {256}, .rules = only_x(1, 2),
    .footprint = {Footprint::Shape::run}, .fix = "textbook", .races = true);

}  // namespace
