// One pass, so each number is read once and written once. A block publishes its own
// total at once. Then it looks back over the totals of earlier blocks, until it meets
// one that already knows the sum of everything before it. Like CUB's scan, this relies
// on a GPU starting blocks in the order of their numbers.
#include "cuda/dialect/dialect.cuh"

namespace {

constexpr int loads = 12;  // of four numbers, by each thread

// A block's state and its sum share one word, so that they become visible together.
using Status = unsigned long long;
constexpr Status own_total = 1ull << 32;
constexpr Status whole_sum = 2ull << 32;

__device__ unsigned warp_scan(unsigned value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    unsigned before = __shfl_up_sync(~0u, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}

// For one warp. Each lane looks at one earlier block.
__device__ unsigned look_back(volatile Status* status, unsigned total) {
  int lane = threadIdx.x;
  if (lane == 0) status[blockIdx.x] = own_total | total;
  unsigned before = 0;
  unsigned finished = 0;
  for (int block = blockIdx.x - 1 - lane; finished == 0; block -= 32) {
    Status seen = block < 0 ? whole_sum : 0;
    while (seen == 0) seen = status[block];
    finished = __ballot_sync(~0u, seen >= whole_sum);
    bool counts = finished == 0 || lane < __ffs(finished);
    before += __shfl_sync(~0u, warp_scan(counts ? seen % own_total : 0), 31);
  }
  if (lane == 0) status[blockIdx.x] = whole_sum | (before + total);
  return before;
}

__device__ uint4 load_four(const unsigned* x, int i, int n) {
  if (i + 4 <= n) return *reinterpret_cast<const uint4*>(x + i);
  return make_uint4(i < n ? x[i] : 0, i + 1 < n ? x[i + 1] : 0,
                    i + 2 < n ? x[i + 2] : 0, 0);
}

__device__ void store_four(unsigned* out, int i, int n, uint4 four) {
  if (i + 4 <= n) {
    *reinterpret_cast<uint4*>(out + i) = four;
    return;
  }
  if (i < n) out[i] = four.x;
  if (i + 1 < n) out[i + 1] = four.y;
  if (i + 2 < n) out[i + 2] = four.z;
}

__global__ void __launch_bounds__(512)
    scan(const unsigned* x, unsigned* out, Status* status, int n) {
  if (blockIdx.x >= pieces(n, blockDim.x * loads * 4)) return;
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  int first = (blockIdx.x * blockDim.x + warp * 32) * loads * 4 + lane * 4;
  uint4 own[loads];
#pragma unroll
  for (int i = 0; i < loads; ++i) own[i] = load_four(x, first + i * 128, n);

  unsigned total = 0;  // of the warp
#pragma unroll
  for (uint4& four : own) {
    unsigned through = total + warp_scan(four.x + four.y + four.z + four.w);
    four = make_uint4(through - four.w - four.z - four.y, through - four.w - four.z,
                      through - four.w, through);
    total = __shfl_sync(~0u, through, 31);
  }

  __shared__ unsigned of_warp[32];  // first its total, then the sum before it
  if (lane == 0) of_warp[warp] = total;
  __syncthreads();
  if (warp == 0) {
    total = lane < blockDim.x / 32 ? of_warp[lane] : 0;
    unsigned through = warp_scan(total);
    of_warp[lane] = look_back(status, __shfl_sync(~0u, through, 31)) + through - total;
  }
  __syncthreads();

  unsigned before = of_warp[warp];
#pragma unroll
  for (int i = 0; i < loads; ++i) {
    uint4 four = own[i];
    store_four(
        out, first + i * 128, n,
        make_uint4(before + four.x, before + four.y, before + four.z, before + four.w));
  }
}

void launch(const Job& job) {
  int n = job.setting("n");
  unsigned blocks = pieces(n, job.block.x * loads * 4);
  auto* status = job.scratch<Status>(blocks);
  job.zero(status, blocks);
  job.launch<scan>("scan", {job.grid_or(blocks), job.block}, job.input<unsigned>(),
                   job.output<unsigned>(), status, n);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "One pass: each block looks back for the sum before it.",
                  .block = {256}, .rules = {{32}, {512, 1, 1}, {~0u, 1, 1}, 32},
                  .footprint = {Footprint::Shape::run, loads * 4});

}  // namespace
