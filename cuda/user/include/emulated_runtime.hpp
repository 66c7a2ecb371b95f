// The part of CUDA's host API that course solutions use, for the emulator.
#pragma once

#include "cuda/dialect/emulated_cuda.hpp"
#include "cuda/user/include/emulated_intrinsics.hpp"

enum cudaError_t { cudaSuccess };
using cudaError = cudaError_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
using cudaStream_t = struct WarpglassStream*;
using cudaEvent_t = struct WarpglassEvent*;

struct cudaDeviceProp {
  char name[256] = "CUDA emulator";
  int major = 7;
  int minor = 5;
  int warpSize = 32;
  int maxThreadsPerBlock = 1024;
  int maxThreadsPerMultiProcessor = 1024;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {INT_MAX, 65535, 65535};
  int multiProcessorCount = 1;
  size_t sharedMemPerBlock = 48 * 1024;
};

// Launches end before they return, and a bad one ends the run, so these have nothing to do.
#define WARPGLASS_NOTHING_TO_DO(name) \
  template <class... Arguments>       \
  cudaError_t name(Arguments...) {    \
    return cudaSuccess;               \
  }
WARPGLASS_NOTHING_TO_DO(cudaDeviceSynchronize)
WARPGLASS_NOTHING_TO_DO(cudaThreadSynchronize)
WARPGLASS_NOTHING_TO_DO(cudaStreamSynchronize)
WARPGLASS_NOTHING_TO_DO(cudaGetLastError)
WARPGLASS_NOTHING_TO_DO(cudaPeekAtLastError)
WARPGLASS_NOTHING_TO_DO(cudaSetDevice)
WARPGLASS_NOTHING_TO_DO(cudaFree)
WARPGLASS_NOTHING_TO_DO(cudaStreamCreate)
WARPGLASS_NOTHING_TO_DO(cudaStreamDestroy)
WARPGLASS_NOTHING_TO_DO(cudaEventCreate)
WARPGLASS_NOTHING_TO_DO(cudaEventRecord)
WARPGLASS_NOTHING_TO_DO(cudaEventSynchronize)
WARPGLASS_NOTHING_TO_DO(cudaEventDestroy)
#undef WARPGLASS_NOTHING_TO_DO

// The emulator has no GPU time to give.
inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t, cudaEvent_t) {
  *milliseconds = 0;
  return cudaSuccess;
}

inline const char* cudaGetErrorString(cudaError_t) { return "no error"; }
inline const char* cudaGetErrorName(cudaError_t) { return "cudaSuccess"; }

inline cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

inline cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  *properties = {.multiProcessorCount = warpglass::module::work->multiprocessors};
  return cudaSuccess;
}

template <class T>
cudaError_t cudaMalloc(T** memory, size_t bytes) {
  *memory = static_cast<T*>(warpglass::module::launcher->scratch(bytes));
  return cudaSuccess;
}

inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind,
                              cudaStream_t = nullptr) {
  memmove(to, from, bytes);
  return cudaSuccess;
}

inline cudaError_t cudaMemset(void* memory, int value, size_t bytes, cudaStream_t = nullptr) {
  memset(memory, value, bytes);
  return cudaSuccess;
}

template <class T>
cudaError_t cudaMemcpyToSymbol(T& symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpy(reinterpret_cast<char*>(&symbol) + offset, from, bytes, kind);
}

// Every launch is screened by the recorded build, so the timed one is spared the call.
#ifdef WARPGLASS_RECORDED
#define WARPGLASS_CHECK_BOUNDS warpglass::module::check_launch_bounds
#else
#define WARPGLASS_CHECK_BOUNDS(...)
#endif

#define cudaMemcpyAsync cudaMemcpy
#define cudaMemsetAsync cudaMemset

namespace warpglass::module {

// What rewrite_launches() turns kernel<<<grid, block>>>(arguments) into.
class ChevronLaunch {
 public:
  ChevronLaunch(const char* name, int line, dim3 grid, dim3 block, size_t shared_bytes = 0,
                cudaStream_t = nullptr)
      : launch_{name,
                {grid.x, grid.y, grid.z},
                {block.x, block.y, block.z},
                static_cast<unsigned>(shared_bytes),
                nullptr,
                {},
                line} {}

  template <class Kernel, class... Arguments>
  void operator()(Kernel kernel, Arguments... arguments) const {
    emulator::launch_threads(*launcher, launch_, [=]() WARPGLASS_UNSEEN { kernel(arguments...); });
  }

 private:
  Launch launch_;
};

}  // namespace warpglass::module
