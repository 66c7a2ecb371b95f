// A probed build of a user's file has one of these at the top of each kernel.
#pragma once

#include "cuda/dialect/block_probe.cuh"

__device__ warpglass::Probe warpglass_probe;

namespace warpglass {

struct BlockScope {
  unsigned long long start;

  __device__ BlockScope() : start(global_timer()) {}
  __device__ ~BlockScope() { note_block(warpglass_probe, start); }
};

}  // namespace warpglass
