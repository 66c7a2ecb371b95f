#pragma once

#include "core/model/probe.hpp"

namespace warpglass {
namespace {

[[maybe_unused]] __device__ inline unsigned long long global_timer() {
  unsigned long long time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time) : : "memory");
  return time;
}

// Every thread calls this as it ends. There is no barrier, because some threads may have returned early.
[[maybe_unused]] __device__ inline void note_block(const Probe& probe, unsigned long long start) {
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (thread % 32 != static_cast<unsigned>(__ffs(static_cast<int>(__activemask())) - 1)) return;
  unsigned slot = probe.first + (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  if (probe.every > 1) {
    if (slot % probe.every != 0) return;
    slot /= probe.every;
  }
  ProbeRecord& record = probe.records[slot];
  atomicMax(&record.end, global_timer());
  if (thread != 0) return;
  unsigned sm = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  record.start = start;
  record.sm = sm;
}

}  // namespace
}  // namespace warpglass
