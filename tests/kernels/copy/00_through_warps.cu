// Copies only if every warp operation gives what CUDA's manual says. On a GPU this checks the test;
// on the emulator it checks the emulator.
#include "cuda/dialect/dialect.cuh"

namespace {

__device__ bool warp_operations_hold(int lane) {
  constexpr unsigned all = ~0U;
  int right = 0;
  right += __shfl_sync(all, lane * 3, 7) == 21;
  right += __shfl_sync(all, lane, 9, 8) == (lane & ~7) + 1;
  right += __shfl_up_sync(all, lane, 2) == (lane < 2 ? lane : lane - 2);
  right += __shfl_down_sync(all, lane, 5, 16) == (lane % 16 < 11 ? lane + 5 : lane);
  right += __shfl_xor_sync(all, lane * 0.5, 12) == (lane ^ 12) * 0.5;
  right += __ballot_sync(all, lane % 4 == 1) == 0x22222222U;
  right += __any_sync(all, lane == 31) != 0;
  right += __all_sync(all, lane != 31) == 0;
  right += __match_any_sync(all, lane / 8U) == 0xFFU << (lane & ~7);
  // The halves part ways, make different numbers of calls, and meet again.
  if (lane < 16) {
    right += __shfl_sync(0x0000FFFFU, __shfl_xor_sync(0x0000FFFFU, lane, 1), 4) == 5;
  } else {
    right += __ballot_sync(0xFFFF0000U, lane & 1) == 0xAAAA0000U;
  }
  __syncwarp();
  return __all_sync(all, right == 10) != 0;
}

__global__ void copy(const unsigned* in, unsigned* out, int pixels) {
  int i = thread_in_grid();
  bool holds = warp_operations_hold(thread_in_block() % warpSize);
  if (i < pixels) out[i] = holds ? in[i] : ~in[i];
}

void launch(const Job& job) {
  dim3 grid = job.grid_or(pieces(job.pixels(), job.block_threads()));
  job.launch<copy>("copy", {grid, job.block}, job.in_words, job.out_words, job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "Tests warp operations.", .block = {32, 2},
                  .rules = {.min_block = {32, 1, 1}, .max_block = {32, 8, 1}},
                  .footprint = {Footprint::Shape::run});

}  // namespace
