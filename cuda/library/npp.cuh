#pragma once

#include <npp.h>

#include "cuda/library/shared_library.hpp"

#define WARPGLASS_NPP(part)                                             \
  [] {                                                                  \
    return warpglass::gpu::why_not_loaded(                              \
        "NPP", {WARPGLASS_VERSIONED("libnppc.so", NPP_VER_MAJOR),       \
                WARPGLASS_VERSIONED("lib" part ".so", NPP_VER_MAJOR)}); \
  }

namespace {

NppStreamContext npp_context(cudaStream_t stream) {
  static const cudaDeviceProp device = [] {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, 0);
    return properties;
  }();
  return {stream,
          0,
          device.multiProcessorCount,
          device.maxThreadsPerMultiProcessor,
          device.maxThreadsPerBlock,
          device.sharedMemPerBlock,
          device.major,
          device.minor,
          cudaStreamNonBlocking,
          0};
}

}  // namespace
