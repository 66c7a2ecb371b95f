#include "cuda/runtime/cubin.hpp"

#include <array>

#include "core/base/failure.hpp"
#include "cuda/runtime/cuda_error.hpp"

namespace warpglass::gpu {
namespace {

struct Loaded {
  LoneKernel kernel;
  const void* handle = nullptr;
  void* probe = nullptr;
};

std::array<Loaded, 2> loaded;

union Number {
  int as_int;
  long as_long;
  float as_float;
  double as_double;
};

Number number_of(std::string_view type, double value) {
  if (type == "float") return {.as_float = static_cast<float>(value)};
  if (type == "double") return {.as_double = value};
  return type == "long" ? Number{.as_long = static_cast<long>(value)}
                        : Number{.as_int = static_cast<int>(value)};
}

template <bool Probed>
void launch(Launcher& launcher, const Work& work) {
  const auto& [kernel, handle, probe] = loaded[Probed];
  std::vector<Number> numbers;
  for (const std::string& type : kernel.number_types) {
    const std::size_t i = numbers.size();
    numbers.push_back(number_of(
        type, i < 2 ? std::array{work.width, work.height}[i] : work.setting(kernel.settings[i - 2].c_str())));
  }
  std::array buffers{const_cast<void*>(work.input), work.output};
  std::vector<void*> arguments{static_cast<void*>(buffers.data()), static_cast<void*>(&buffers[1])};
  for (Number& number : numbers) arguments.push_back(&number);
  const Launch launch{kernel.name.c_str(), work.grid_over_picture(), work.block, work.shared_bytes, handle};
  if (Probed) {
    const Probe records = launcher.probe(launch);
    check(cudaMemcpyAsync(probe, &records, sizeof records, cudaMemcpyHostToDevice,
                          static_cast<cudaStream_t>(launcher.stream())),
          "tracing a kernel");
  }
  launcher.launch(launch, arguments.data());
}

}  // namespace

HostCode load_lone_kernel(LoneKernel kernel, bool probed) {
  Loaded& slot = loaded[probed ? 1 : 0] = {std::move(kernel)};
#if CUDART_VERSION >= 12080
  cudaLibrary_t library = nullptr;
  cudaKernel_t handle = nullptr;
  check(cudaLibraryLoadData(&library, slot.kernel.cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "loading your kernel");
  check(cudaLibraryGetKernel(&handle, library, slot.kernel.entry.c_str()), "loading your kernel");
  if (probed)
    check(cudaLibraryGetGlobal(&slot.probe, nullptr, library, "warpglass_probe"), "loading your kernel");
  slot.handle = handle;
#else
  fail(Cause::unavailable,
       "Running {} on the GPU takes a build with CUDA 12.8 or newer. Choose the emulator.", slot.kernel.name);
#endif
  return probed ? launch<true> : launch<false>;
}

}  // namespace warpglass::gpu
