// CUDA's keywords, built-in variables and synchronisation, for the host compiler.
#pragma once

#include <cstring>

#include "cuda/dialect/emulated_math.hpp"
#include "cuda/dialect/emulator_hooks.hpp"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
// A block runs on one host thread from start to end, so that thread's storage is the block's.
#define __shared__ static thread_local

// A namespace keeps these apart from the real CUDA types of the same names elsewhere in the program.
namespace warpglass::emulator::cuda {

inline constexpr int warpSize = 32;

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(Dim3 built_in) : x(built_in.x), y(built_in.y), z(built_in.z) {}
};

using emulator::blockDim;
using emulator::blockIdx;
using emulator::gridDim;
using emulator::threadIdx;

inline void __syncthreads() { block_barrier(); }
inline void __syncwarp(unsigned mask = ~0U) { warp_exchange(mask, 0); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
[[noreturn]] inline void __trap() { trap(); }

// A lane that takes no part gives back the caller's own value.
template <class T>
T shuffle(unsigned mask, T value, int source_lane) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  const WarpValues& warp = warp_exchange(mask, bits);
  if ((warp.lanes >> source_lane & 1U) != 0)
    std::memcpy(static_cast<void*>(&value), &warp.values[source_lane], sizeof value);
  return value;
}

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
  return shuffle(mask, value, (lane() & -width) + (source & (width - 1)));
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  const int source = lane() - static_cast<int>(delta);
  return shuffle(mask, value, source < (lane() & -width) ? lane() : source);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  const int source = lane() + static_cast<int>(delta);
  return shuffle(mask, value, source >= (lane() & -width) + width ? lane() : source);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = warpSize) {
  const int source = lane() ^ lane_mask;
  return shuffle(mask, value, source >= (lane() & -width) + width ? lane() : source);
}

inline unsigned lanes_holding(const WarpValues& warp, std::uint64_t value) {
  unsigned lanes = 0;
  for (int i = 0; i < warpSize; ++i) lanes |= static_cast<unsigned>(warp.values[i] == value) << i;
  return lanes & warp.lanes;
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return lanes_holding(warp_exchange(mask, predicate != 0 ? 1 : 0), 1);
}
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0 ? 1 : 0; }
inline int __all_sync(unsigned mask, int predicate) { return 1 - __any_sync(mask, predicate == 0 ? 1 : 0); }
inline unsigned __match_any_sync(unsigned mask, unsigned value) {
  return lanes_holding(warp_exchange(mask, value), value);
}

// Blocks run on several host threads at once, so these must really be atomic.
template <class T, class Change>
T atomic_update(T* address, Change change) {
  T old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  T fresh = change(old);
  while (!__atomic_compare_exchange(address, &old, &fresh, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    fresh = change(old);
  return old;
}

#define WARPGLASS_ATOMIC(name, result)                                                        \
  template <class T, class U>                                                                 \
  T name(T* address, U operand) {                                                             \
    const auto value = static_cast<T>(operand);                                               \
    return atomic_update(address, [value]([[maybe_unused]] T old) -> T { return (result); }); \
  }
WARPGLASS_ATOMIC(atomicAdd, old + value)
WARPGLASS_ATOMIC(atomicSub, old - value)
WARPGLASS_ATOMIC(atomicExch, value)
WARPGLASS_ATOMIC(atomicMin, value < old ? value : old)
WARPGLASS_ATOMIC(atomicMax, value > old ? value : old)
WARPGLASS_ATOMIC(atomicAnd, old& value)
WARPGLASS_ATOMIC(atomicOr, old | value)
WARPGLASS_ATOMIC(atomicXor, old ^ value)
WARPGLASS_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
#undef WARPGLASS_ATOMIC

template <class T>
T atomicCAS(T* address, T expected, T value) {
  return atomic_update(address, [=](T old) { return old == expected ? value : old; });
}

}  // namespace warpglass::emulator::cuda

using namespace warpglass::emulator::cuda;
