#include "cuda/runtime/cubin.hpp"

#include "core/base/failure.hpp"
#include "cuda/runtime/cuda_error.hpp"

namespace warpglass::gpu {

HostFunction load_lone_kernel(const LoneKernel& kernel, [[maybe_unused]] const std::string& cubin,
                              [[maybe_unused]] const std::string& entry, [[maybe_unused]] bool probed) {
#if CUDART_VERSION >= 12080
  cudaLibrary_t library = nullptr;
  cudaKernel_t handle = nullptr;
  void* probe = nullptr;
  check(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "loading your kernel");
  check(cudaLibraryGetKernel(&handle, library, entry.c_str()), "loading your kernel");
  if (probed) check(cudaLibraryGetGlobal(&probe, nullptr, library, "warpglass_probe"), "loading your kernel");
  return [kernel, handle, probe](Launcher& launcher, const Work& work) {
    const Launch launch = kernel.launch_for(work, handle);
    if (probe != nullptr) {
      const Probe records = launcher.probe(launch);
      check(cudaMemcpyAsync(probe, &records, sizeof records, cudaMemcpyHostToDevice,
                            static_cast<cudaStream_t>(launcher.stream())),
            "tracing a kernel");
    }
    kernel.issue(launcher, launch, work);
  };
#else
  fail(Cause::unavailable,
       "Running {} on the GPU takes a build with CUDA 12.8 or newer. Choose the emulator.", kernel.name);
#endif
}

}  // namespace warpglass::gpu
