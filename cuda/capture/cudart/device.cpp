// Errors, and the one device that there is. It has an H100's limits.
#include <algorithm>
#include <climits>
#include <map>

#include "cuda/capture/cudart/api.hpp"
#include "cuda/capture/error_names.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter): CUDA's
namespace warpglass::capture {
namespace {

constexpr int threads_per_sm = 2048;
constexpr int blocks_per_sm = 32;
constexpr int reserved_shared_bytes = 1024;  // of each block
constexpr std::size_t memory_bytes = 85'017'493'504;
constexpr int cuda_version = 13'000;

// By their numbers in cudaLimit.
std::array<std::size_t, 7> limits{1024, 8'650'752, 8'388'608, 0, 2048, 64, 9'830'400};
unsigned device_flags = 0;

int shared_bytes_per_sm() { return static_cast<int>(runtime->most_shared_bytes()) + reserved_shared_bytes; }

// By their numbers in cudaDeviceAttr. The others are zero, among them those of features that the stand-in
// lacks.
int attribute_value(int attribute) {
  // clang-format off
  const std::map<int, int> values{
      // Launches.
      {1, 1024}, {2, 1024}, {3, 1024}, {4, 64}, {5, INT_MAX}, {6, 65'535}, {7, 65'535}, {10, warp_size}, {12, 65'536},
      {16, runtime->multiprocessors()}, {39, threads_per_sm}, {75, 9}, {82, 65'536}, {87, 2}, {106, blocks_per_sm},
      // Memory and clocks.
      {8, 48 * 1024}, {9, 64 * 1024}, {11, INT_MAX}, {13, 1'980'000}, {36, 2'619'000}, {37, 5120}, {38, 52'428'800}, {40, 3},
      {81, shared_bytes_per_sm()}, {97, static_cast<int>(runtime->most_shared_bytes())}, {111, reserved_shared_bytes},
      // Textures.
      {14, 512}, {21, 131'072}, {22, 131'072}, {23, 65'536}, {24, 16'384}, {25, 16'384}, {26, 16'384}, {27, 32'768},
      {28, 32'768}, {29, 2048}, {30, 512}, {42, 32'768}, {43, 2048}, {51, 32},
      // Features.
      {15, 1}, {19, 1}, {31, 1}, {32, 1}, {41, 1}, {78, 1}, {79, 1}, {80, 1}, {83, 1}, {89, 1}, {90, 1}, {91, 1}, {95, 1},
      {99, 1}, {115, 1}};
  // clang-format on
  const auto found = values.find(attribute);
  return found != values.end() ? found->second : 0;
}

Error check_device(int device) { return device == 0 ? success : invalid_device; }

}  // namespace

int resident_blocks(const void* kernel, int threads, std::size_t shared_bytes) {
  const std::size_t shared = runtime->attributes(kernel).shared_bytes + shared_bytes + reserved_shared_bytes;
  return threads > 1024
             ? 0
             : std::min({blocks_per_sm, threads_per_sm / ((threads + 31) / 32 * 32),
                         static_cast<int>(static_cast<std::size_t>(shared_bytes_per_sm()) / shared)});
}

WARPGLASS_API Error cudaPeekAtLastError() {
  runtime->note_error_seen();
  return last_error;
}
WARPGLASS_API Error cudaGetLastError() {
  runtime->note_error_seen();
  return std::exchange(last_error, success);
}
WARPGLASS_API const char* cudaGetErrorName(int error) { return name_and_text(error).first; }
WARPGLASS_API const char* cudaGetErrorString(int error) { return name_and_text(error).second; }

// These four work after a kernel's fault too.
WARPGLASS_API Error cudaGetDevice(int* device) {
  *device = 0;
  return success;
}
WARPGLASS_API Error cudaGetDeviceCount(int* count) {
  *count = 1;
  return success;
}
WARPGLASS_API Error cudaRuntimeGetVersion(int* version) {
  *version = cuda_version;
  return success;
}
WARPGLASS_API Error cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

WARPGLASS_API Error cudaSetDevice(int device) {
  return call(__func__, [&] { return check_device(device); });
}
WARPGLASS_API Error cudaChooseDevice(int* device, const void*) { return give(__func__, device, 0); }
WARPGLASS_API Error cudaSetDeviceFlags(unsigned flags) { return give(__func__, &device_flags, flags); }
WARPGLASS_API Error cudaGetDeviceFlags(unsigned* flags) { return give(__func__, flags, device_flags); }
WARPGLASS_API Error cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  *can = 0;
  return call(__func__, [&] { return check_device(device | peer); });
}

// Hints, which change no result.
WARPGLASS_API Error cudaDeviceSetCacheConfig(int) { return success; }
WARPGLASS_API Error cudaDeviceSetSharedMemConfig(int) { return success; }
WARPGLASS_API Error cudaDeviceGetCacheConfig(int* config) { return give(__func__, config, 0); }
WARPGLASS_API Error cudaDeviceGetSharedMemConfig(int* config) { return give(__func__, config, 1); }
WARPGLASS_API Error cudaProfilerStart() { return success; }
WARPGLASS_API Error cudaProfilerStop() { return success; }

WARPGLASS_API Error cudaDeviceSetLimit(unsigned limit, std::size_t value) {
  return give(__func__, limit < limits.size() ? &limits[limit] : nullptr, value);
}
WARPGLASS_API Error cudaDeviceGetLimit(std::size_t* value, unsigned limit) {
  return give(__func__, limit < limits.size() ? value : nullptr, limits[limit % limits.size()]);
}

WARPGLASS_API Error cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call(__func__, [&] {
    if (free != nullptr) *free = memory_bytes - runtime->bytes_in_use();
    if (total != nullptr) *total = memory_bytes;
  });
}

WARPGLASS_API Error cudaDeviceGetAttribute(int* value, int attribute, int device) {
  *value = attribute_value(attribute);
  return call(__func__, [&] { return check_device(device); });
}

WARPGLASS_API Error cudaGetDeviceProperties(void* properties, int device) {
  return call(__func__, [&] {
    if (device == 0) runtime->describe(properties);
    return check_device(device);
  });
}
WARPGLASS_API Error cudaGetDeviceProperties_v2(void* properties, int device) {
  return cudaGetDeviceProperties(properties, device);
}

WARPGLASS_API Error cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                           int threads,
                                                                           std::size_t shared_bytes,
                                                                           unsigned) {
  return call(__func__, [&] {
    if (threads > 0) *blocks = resident_blocks(kernel, threads, shared_bytes);
    return threads > 0 ? success : invalid_value;
  });
}
WARPGLASS_API Error cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                                  int threads, std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes, 0);
}

WARPGLASS_API Error cudaDeviceReset() {
  call(__func__, [] {
    wait_for_device();
    runtime->release_all();
  });
  return last_error = success;
}

// The linker sends the calls here that nothing defines.
WARPGLASS_API void warpglass_lacks(const char* function) { runtime->lacks(function); }

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
