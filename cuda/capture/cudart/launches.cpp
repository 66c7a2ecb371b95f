// Modules, launches, streams and events.
#include <algorithm>
#include <tuple>
#include <vector>

#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter): CUDA's
// names
namespace warpglass::capture {
namespace {

struct Configuration {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes;
  void* stream;
};

// A launch's arguments may themselves come from launches.
std::vector<std::pair<Configuration, int>> configurations;  // with their lines
// The launch itself is made by code that the compiler gives the kernel's line.
int line_of_chevrons = 0;

// The start of cudaFuncAttributes, which every version of CUDA has.
struct FunctionAttributes {
  std::size_t shared_bytes;
  std::size_t constant_bytes;
  std::size_t local_bytes;
  int most_threads;
  int registers;
  int ptx_version;
  int binary_version;
  int caches_globals;
  int most_dynamic_shared_bytes;
};

Error new_handle(void** handle) {
  static char any = 0;
  *handle = &any;
  return success;
}

}  // namespace

WARPGLASS_API void warpglass_attach(Runtime* to) { runtime = to; }

// The program has the PTX already.
WARPGLASS_API void** __cudaRegisterFatBinary(void*) {
  static void* module = nullptr;
  return &module;
}
WARPGLASS_API void __cudaRegisterFatBinaryEnd(void**) {}
WARPGLASS_API void __cudaUnregisterFatBinary(void**) {}
WARPGLASS_API char __cudaInitModule(void**) { return 1; }
WARPGLASS_API void __cudaRegisterFunction(void**, const void* handle, char*, const char* symbol) {
  runtime->add_kernel(handle, symbol);
}
WARPGLASS_API void __cudaRegisterVar(void**, const void* handle, char*, const char* symbol) {
  runtime->add_variable(handle, symbol);
}

WARPGLASS_API unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, std::size_t shared_bytes,
                                                   void* stream) {
  configurations.emplace_back(Configuration{grid, block, shared_bytes, stream}, runtime->calling_line());
  return 0;
}

WARPGLASS_API Error __cudaPopCallConfiguration(Dim3* grid, Dim3* block, std::size_t* shared_bytes,
                                               void** stream) {
  if (configurations.empty()) return noted(invalid_value);
  const auto& [last, line] = configurations.back();
  std::tie(*grid, *block, *shared_bytes, *stream, line_of_chevrons) =
      std::tie(last.grid, last.block, last.shared_bytes, last.stream, line);
  configurations.pop_back();
  return success;
}

WARPGLASS_API Error cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return success;
}
WARPGLASS_API Error __cudaGetKernel(const void** handle, const void* function) {
  return cudaGetKernel(handle, function);
}

WARPGLASS_API Error cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                     std::size_t shared_bytes) {
  const int line = line_of_chevrons != 0 ? std::exchange(line_of_chevrons, 0) : runtime->calling_line();
  runtime->launch(
      {"", grid, block, static_cast<unsigned>(std::min<std::size_t>(shared_bytes, ~0U)), kernel, {}, line},
      arguments);
  return success;
}
WARPGLASS_API Error __cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                       std::size_t shared_bytes) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes);
}
WARPGLASS_API Error cudaLaunchKernelExC(const Configuration* launch, const void* kernel, void** arguments) {
  return cudaLaunchKernel(kernel, launch->grid, launch->block, arguments, launch->shared_bytes);
}

WARPGLASS_API Error cudaFuncGetAttributes(FunctionAttributes* result, const void* kernel) {
  const KernelAttributes known = runtime->attributes(kernel);
  *result = {known.shared_bytes,
             0,
             0,
             static_cast<int>(known.most_threads),
             32,
             known.architecture,
             known.architecture,
             0,
             static_cast<int>(known.most_dynamic_shared_bytes)};
  return success;
}

WARPGLASS_API Error cudaFuncSetAttribute(const void* kernel, int attribute, int value) {
  constexpr int most_dynamic_shared_memory = 8;
  if (value < 0 && attribute == most_dynamic_shared_memory) return noted(invalid_value);
  if (attribute == most_dynamic_shared_memory)
    runtime->allow_shared_memory(kernel, static_cast<std::size_t>(value));
  return success;
}

WARPGLASS_API Error cudaFuncSetCacheConfig(const void*, int) { return success; }
WARPGLASS_API Error cudaDeviceSynchronize() { return success; }

WARPGLASS_API Error cudaStreamCreate(void** stream) { return new_handle(stream); }
WARPGLASS_API Error cudaStreamCreateWithFlags(void** stream, unsigned) { return new_handle(stream); }
WARPGLASS_API Error cudaStreamSynchronize(void*) { return success; }
WARPGLASS_API Error cudaStreamQuery(void*) { return success; }
WARPGLASS_API Error cudaStreamWaitEvent(void*, void*, unsigned) { return success; }
WARPGLASS_API Error cudaStreamDestroy(void*) { return success; }

WARPGLASS_API Error cudaEventCreate(void** event) { return new_handle(event); }
WARPGLASS_API Error cudaEventCreateWithFlags(void** event, unsigned) { return new_handle(event); }
WARPGLASS_API Error cudaEventRecord(void*, void*) { return success; }
WARPGLASS_API Error cudaEventSynchronize(void*) { return success; }
WARPGLASS_API Error cudaEventQuery(void*) { return success; }
WARPGLASS_API Error cudaEventDestroy(void*) { return success; }

// The interpreter has no GPU time to give.
WARPGLASS_API Error cudaEventElapsedTime(float* milliseconds, void*, void*) {
  *milliseconds = 0;
  return success;
}

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
