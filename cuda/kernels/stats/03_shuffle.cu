// The threads of a warp can read each other's registers, so the tree needs neither
// shared memory nor barriers until the warps meet. Loads are 16 bytes wide.
#include "core/operations/totals.hpp"
#include "cuda/dialect/dialect.cuh"

namespace {

using warpglass::Totals;

__device__ unsigned luma(unsigned p) {
  return __dp2a_hi(114u, p, __dp2a_lo(299u | 587u << 16, p, 0u)) / 1000;
}

// Lane 0 ends with the whole warp's sums.
__device__ Totals warp_sum(Totals own) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    own.sum += __shfl_down_sync(~0u, own.sum, distance);
    own.squares += __shfl_down_sync(~0u, own.squares, distance);
  }
  return own;
}

__global__ void add_up(const unsigned* in, Totals* totals, int pixels) {
  Totals own = {};
  auto add = [&](unsigned a, unsigned b, unsigned c, unsigned d) {
    own = {own.sum + (a + b + c + d), own.squares + (a * a + b * b + c * c + d * d)};
  };
#pragma unroll 4
  for (int i = thread_in_grid(); i < pixels / 4; i += threads_in_grid()) {
    uint4 p = reinterpret_cast<const uint4*>(in)[i];
    add(luma(p.x), luma(p.y), luma(p.z), luma(p.w));
  }
  if (thread_in_grid() < pixels % 4)
    add(luma(in[pixels - 1 - thread_in_grid()]), 0, 0, 0);

  __shared__ Totals of_warp[32];
  int self = thread_in_block();
  own = warp_sum(own);
  if (self % warpSize == 0) of_warp[self / warpSize] = own;
  __syncthreads();
  if (self >= warpSize) return;
  own = warp_sum(self < threads_in_block() / warpSize ? of_warp[self] : Totals{});
  if (self == 0) {
    atomicAdd(&totals->sum, own.sum);
    atomicAdd(&totals->squares, own.squares);
  }
}

void launch(const Job& job) {
  auto* totals = job.output<Totals>();
  job.zero(totals, 1);
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(pieces(job.pixels(), 16)));
  job.launch<add_up>("add_up", {grid, job.block}, job.in_words, totals, job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "Warp shuffles: the tree moves into registers.",
                  .block = {512}, .rules = {.block_x_multiple = 32}, .strides = true);

}  // namespace
