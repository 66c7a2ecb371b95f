// Half precision, and the instructions of the tensor cores. Where a compiler lacks them, plain code gives the
// same results.
#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#include <mma.h>
#else
#include "core/base/half.hpp"
#include "cuda/dialect/emulated_cuda.hpp"

namespace {
struct half {
  unsigned short bits;
};
inline float __half2float(half value) { return warpglass::from_half(value.bits); }
inline half __ushort_as_half(unsigned short bits) { return {bits}; }
[[maybe_unused]] inline unsigned short __half_as_ushort(half value) { return value.bits; }
}  // namespace
#endif

#include "cuda/dialect/indexing.cuh"
#include "cuda/dialect/plain_tensor.cuh"

namespace {

#if defined(__CUDACC__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
namespace wmma = nvcuda::wmma;
#else
namespace wmma = plain_tensor;
#endif

// Two floats, rounded to halves, in one register.
[[maybe_unused]] __host__ __device__ inline unsigned pack_halves(float low, float high) {
#ifdef __CUDACC__
  const __half2_raw both = __floats2half2_rn(low, high);
  return both.x | both.y << 16U;
#else
  return warpglass::to_half(low) | warpglass::to_half(high) << 16U;
#endif
}

// ldmatrix: the warp loads four 8 x 8 matrices from shared memory. Each lane names one of their 32 rows, and
// gets two numbers of each matrix.
template <bool Transposed>
__device__ inline void load_matrices(unsigned (&to)[4], const half* row) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(row));
  if constexpr (Transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address)
                 : "memory");
  }
#else
  plain_tensor::load_matrices(to, row, Transposed);
#endif
}

// mma.sync: the warp adds the product of a 16 x 16 and a 16 x 8 matrix to its 16 x 8 sums.
[[maybe_unused]] __device__ inline void multiply_add(float (&sums)[4], const unsigned (&a)[4],
                                                     const unsigned* b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[2 * i]), "r"(a[2 * i + 1]), "r"(b[i]));
  }
#else
  plain_tensor::multiply_add(sums, a, b);
#endif
}

// cp.async: starts to copy 4 or 16 bytes from global to shared memory. Before compute capability 8.0 it also
// waits.
template <int Bytes = 16>
__device__ inline void start_copy(void* to, const void* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  // Only the larger copy can go round the L1 cache.
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address),
                 "l"(__cvta_generic_to_global(from))
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address),
                 "l"(__cvta_generic_to_global(from))
                 : "memory");
  }
#else
  if constexpr (Bytes == 16) {
    *static_cast<uint4*>(to) = *static_cast<const uint4*>(from);
  } else {
    *static_cast<unsigned*>(to) = *static_cast<const unsigned*>(from);
  }
#endif
}

// The thread's copies since the last call become one group.
[[maybe_unused]] __device__ inline void end_copy_group() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits until at most this many of the thread's groups are under way.
template <int Pending>
__device__ inline void wait_for_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

}  // namespace
