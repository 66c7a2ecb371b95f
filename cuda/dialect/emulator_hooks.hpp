// What an emulated kernel needs of the emulator, which defines it.
#pragma once

#include <cstdint>

#include "core/geometry.hpp"

namespace warpglass::emulator {

inline constinit thread_local Dim3 threadIdx;
inline constinit thread_local Dim3 blockIdx;
inline constinit thread_local Dim3 blockDim;
inline constinit thread_local Dim3 gridDim;

inline int lane() {
  return static_cast<int>(((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warp_size);
}

struct WarpValues {
  unsigned lanes = 0;  // those that took part
  std::uint64_t values[warp_size]{};
};

// Waits for every thread of the block that has not returned.
void block_barrier();
// Waits for every lane in `mask` that has not returned, and gives each of them all their values.
// The answer holds until the caller next waits.
const WarpValues& warp_exchange(unsigned mask, std::uint64_t value);
void* dynamic_shared_memory();
[[noreturn]] void trap();

}  // namespace warpglass::emulator
