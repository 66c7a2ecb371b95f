// Modules and launches.
#include <algorithm>
#include <string>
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
thread_local std::vector<std::pair<Configuration, int>> configurations;  // with their lines
// The launch itself is made by code that the compiler gives the kernel's line.
thread_local int line_of_chevrons = 0;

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

Error launch(const void* kernel, const Configuration& shape, void** arguments, bool cooperative) {
  return call("The launch", [&] {
    const int line = line_of_chevrons != 0 ? std::exchange(line_of_chevrons, 0) : runtime->calling_line();
    const Launch made{"",          shape.grid,
                      shape.block, static_cast<unsigned>(std::min<std::size_t>(shape.shared_bytes, ~0U)),
                      kernel,      {},
                      line};
    if (cooperative && shape.block.count() != 0 &&
        shape.grid.count() >
            1.0 * runtime->multiprocessors() *
                resident_blocks(kernel, static_cast<int>(shape.block.count()), shape.shared_bytes))
      return cooperative_launch_too_large;
    if (!is_capturing(shape.stream))
      return submit(shape.stream, [&] { runtime->launch(made, arguments, cooperative); });
    std::vector<std::string> values;
    for (const std::size_t bytes : runtime->attributes(kernel).parameter_bytes)
      values.emplace_back(static_cast<const char*>(*arguments++), bytes);
    return submit(shape.stream, [=]() mutable {
      std::vector<void*> kept;
      kept.reserve(values.size());
      for (std::string& value : values) kept.push_back(value.data());
      runtime->launch(made, kept.data(), cooperative);
    });
  });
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

WARPGLASS_API void __cudaRegisterManagedVar(void**, void** handle, char*, const char* symbol) {
  runtime->add_managed_variable(handle, symbol);
}

WARPGLASS_API unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, std::size_t shared_bytes,
                                                   void* stream) {
  configurations.emplace_back(Configuration{grid, block, shared_bytes, stream}, runtime->calling_line());
  return 0;
}

WARPGLASS_API Error __cudaPopCallConfiguration(Dim3* grid, Dim3* block, std::size_t* shared_bytes,
                                               void** stream) {
  if (configurations.empty()) return invalid_value;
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
                                     std::size_t shared_bytes, void* stream) {
  return launch(kernel, {grid, block, shared_bytes, stream}, arguments, false);
}
WARPGLASS_API Error __cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                       std::size_t shared_bytes, void* stream) {
  return launch(kernel, {grid, block, shared_bytes, stream}, arguments, false);
}
WARPGLASS_API Error cudaLaunchCooperativeKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                                std::size_t shared_bytes, void* stream) {
  return launch(kernel, {grid, block, shared_bytes, stream}, arguments, true);
}
WARPGLASS_API Error cudaLaunchKernelExC(const Configuration* shape, const void* kernel, void** arguments) {
  return launch(kernel, *shape, arguments, false);
}

WARPGLASS_API Error cudaFuncGetAttributes(FunctionAttributes* result, const void* kernel) {
  return call(__func__, [&] {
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
  });
}

WARPGLASS_API Error cudaFuncSetAttribute(const void* kernel, int attribute, int value) {
  constexpr int most_dynamic_shared_memory = 8;
  return call(__func__, [&] {
    if (attribute != most_dynamic_shared_memory) return success;
    if (value < 0 || static_cast<std::size_t>(value) > runtime->most_shared_bytes()) return invalid_value;
    runtime->allow_shared_memory(kernel, static_cast<std::size_t>(value));
    return success;
  });
}

WARPGLASS_API Error cudaFuncSetCacheConfig(const void*, int) { return success; }
WARPGLASS_API Error cudaFuncSetSharedMemConfig(const void*, int) { return success; }

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
