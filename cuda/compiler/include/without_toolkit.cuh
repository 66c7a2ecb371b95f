// What clang needs in place of NVIDIA's headers, where there is no CUDA Toolkit. It has what the three file
// forms and the built-in rungs use. A file that needs more is unchecked there.
#pragma once

#include <stddef.h>

#define __CUDACC__ 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
// Or clang 14 takes a static one, which only the host writes, for zeros.
#define __constant__ __attribute__((constant, used))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __align__(bytes) __attribute__((aligned(bytes)))
// A finding then has the line of the call.
#define WARPGLASS_INTRINSIC static inline __attribute__((device, always_inline, nodebug))

#include "cuda/compiler/include/without_toolkit_device.cuh"
#include "cuda/compiler/include/without_toolkit_host.cuh"
#include "cuda/compiler/include/without_toolkit_math.cuh"

// The C++ library has its own use for this name.
#if __clang_major__ < 15
#define __noinline__
#endif
