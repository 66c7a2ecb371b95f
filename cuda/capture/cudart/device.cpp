// Errors, and the one device that there is. It has the limits of compute capability 7.5.
#include <algorithm>
#include <climits>
#include <map>

#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(misc-use-internal-linkage, readability-named-parameter): CUDA's names
namespace warpglass::capture {
namespace {

constexpr int threads_per_sm = 1024;
constexpr int blocks_per_sm = 16;
constexpr int shared_bytes_per_sm = 64 * 1024;

std::pair<const char*, const char*> name_and_text(int error) {
  switch (error) {
    case success: return {"cudaSuccess", "no error"};
    case invalid_value: return {"cudaErrorInvalidValue", "invalid argument"};
    case out_of_memory: return {"cudaErrorMemoryAllocation", "out of memory"};
    case invalid_symbol: return {"cudaErrorInvalidSymbol", "invalid device symbol"};
    case invalid_device: return {"cudaErrorInvalidDevice", "invalid device ordinal"};
    default: return {"unrecognized error code", "unrecognized error code"};
  }
}

}  // namespace

WARPGLASS_API Error cudaGetLastError() { return std::exchange(last_error, success); }
WARPGLASS_API Error cudaPeekAtLastError() { return last_error; }
WARPGLASS_API const char* cudaGetErrorName(int error) { return name_and_text(error).first; }
WARPGLASS_API const char* cudaGetErrorString(int error) { return name_and_text(error).second; }

WARPGLASS_API Error cudaSetDevice(int device) { return noted(device == 0 ? success : invalid_device); }
WARPGLASS_API Error cudaDeviceSetCacheConfig(int) { return success; }

WARPGLASS_API Error cudaGetDevice(int* device) {
  *device = 0;
  return success;
}

WARPGLASS_API Error cudaGetDeviceCount(int* count) {
  *count = 1;
  return success;
}

WARPGLASS_API Error cudaDeviceGetAttribute(int* value, int attribute, int device) {
  // By their numbers in cudaDeviceAttr. The others are zero.
  const std::map<int, int> values{{1, 1024},
                                  {2, 1024},
                                  {3, 1024},
                                  {4, 64},
                                  {5, INT_MAX},
                                  {6, 65'535},
                                  {7, 65'535},
                                  {8, 48 * 1024},
                                  {9, 64 * 1024},
                                  {10, warp_size},
                                  {12, 65'536},
                                  {14, 512},
                                  {16, runtime->multiprocessors()},
                                  {39, threads_per_sm},
                                  {41, 1},
                                  {51, 32},
                                  {75, 7},
                                  {76, 5},
                                  {81, shared_bytes_per_sm},
                                  {82, 65'536},
                                  {97, shared_bytes_per_sm},
                                  {106, blocks_per_sm}};
  const auto found = values.find(attribute);
  *value = found != values.end() ? found->second : 0;
  return cudaSetDevice(device);
}

WARPGLASS_API Error cudaGetDeviceProperties(void* properties, int device) {
  runtime->describe(properties);
  return cudaSetDevice(device);
}
WARPGLASS_API Error cudaGetDeviceProperties_v2(void* properties, int device) {
  return cudaGetDeviceProperties(properties, device);
}

WARPGLASS_API Error cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                           int threads,
                                                                           std::size_t shared_bytes,
                                                                           unsigned) {
  if (threads <= 0) return noted(invalid_value);
  const std::size_t shared =
      std::max<std::size_t>(runtime->attributes(kernel).shared_bytes + shared_bytes, 1);
  *blocks = std::min({blocks_per_sm, threads_per_sm / ((threads + 31) / 32 * 32),
                      static_cast<int>(shared_bytes_per_sm / shared)});
  return success;
}

}  // namespace warpglass::capture
// NOLINTEND(misc-use-internal-linkage, readability-named-parameter)
