// Each warp owns a long chunk. The first pass only adds each chunk up, the second scans
// those few totals, and the third scans each chunk from its own start. The array is
// read twice and written once, where the earlier rungs also wrote it twice.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int chunk = 512;

__device__ unsigned warp_scan(unsigned value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    unsigned before = __shfl_up_sync(~0u, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}

// The whole warp goes along the numbers, 32 at a time.
__device__ void scan_range(const unsigned* x, unsigned* out, int begin, int end,
                           unsigned before) {
#pragma unroll 4
  for (int start = begin; start < end; start += 32) {
    int i = start + threadIdx.x % 32;
    unsigned sum = before + warp_scan(i < end ? x[i] : 0);
    if (i < end) out[i] = sum;
    before = __shfl_sync(~0u, sum, 31);
  }
}

__global__ void add_chunks(const unsigned* x, unsigned* totals, int n) {
  int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (warp >= pieces(n, chunk)) return;
  unsigned sum = 0;
#pragma unroll 8
  for (int i = warp * chunk + threadIdx.x % 32; i < min((warp + 1) * chunk, n); i += 32)
    sum += x[i];
  sum = warp_scan(sum);
  if (threadIdx.x % 32 == 31) totals[warp] = sum;
}

// One block: each warp scans a part, from the sum of the parts before it.
__global__ void scan_totals(unsigned* totals, int chunks) {
  __shared__ unsigned of_part[32];
  int warp = threadIdx.x / 32;
  int length = pieces(chunks, blockDim.x) * 32;
  int end = min((warp + 1) * length, chunks);
  unsigned sum = 0;
  for (int i = warp * length + threadIdx.x % 32; i < end; i += 32) sum += totals[i];
  sum = warp_scan(sum);
  if (threadIdx.x % 32 == 31) of_part[warp] = sum;
  __syncthreads();
  unsigned before = 0;
  for (int part = 0; part < warp; ++part) before += of_part[part];
  scan_range(totals, totals, warp * length, end, before);
}

__global__ void scan_chunks(const unsigned* __restrict__ x, unsigned* __restrict__ out,
                            const unsigned* totals, int n) {
  int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (warp >= pieces(n, chunk)) return;
  scan_range(x, out, warp * chunk, min((warp + 1) * chunk, n),
             warp > 0 ? totals[warp - 1] : 0);
}

void launch(const Job& job) {
  int n = job.setting("n");
  int chunks = pieces(n, chunk);
  const auto* x = job.input<unsigned>();
  auto* totals = job.scratch<unsigned>(chunks);
  Config config = {job.grid_or(pieces(chunks * 32, job.block.x)), job.block};
  job.launch<add_chunks>("add_chunks", config, x, totals, n);
  job.launch<scan_totals>("scan_totals", {1, 1024}, totals, chunks);
  job.launch<scan_chunks>("scan_chunks", config, x, job.output<unsigned>(), totals, n);
}

WARPGLASS_VARIANT(
    launch,
    .lesson = "Three passes: add up chunks, scan their totals, scan the chunks.",
    .block = {128}, .rules = only_x(32, 32),
    .footprint = {Footprint::Shape::run, chunk / 32});

}  // namespace
