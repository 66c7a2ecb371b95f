// A library that nvcc builds has a CUDA runtime of its own, so its kernels and symbols mean nothing to the
// program's until they are turned into handles.
#pragma once

#include "cuda/compiler/include/device_properties.hpp"

#ifdef WARPGLASS_PROBED
#include "cuda/compiler/include/block_scope.cuh"
#endif

namespace warpglass::module {

class GpuLauncher final : public Launcher {
 public:
  explicit GpuLauncher(Launcher& outer) : outer_(&outer) {}

  void* scratch(std::size_t bytes) override { return outer_->scratch(bytes); }
  const void* upload(const void* data, std::size_t bytes) override { return outer_->upload(data, bytes); }
  void zero(void* memory, std::size_t bytes) override { outer_->zero(memory, bytes); }
  void visit_host(void* memory, std::size_t bytes) override { outer_->visit_host(memory, bytes); }
  void* stream() override { return outer_->stream(); }

  // Only when the contents change, as for the built-in rungs, so that the times compare.
  void copy_to_symbol(void* symbol, const void* data, std::size_t bytes) override {
    static unsigned char last[4096];
    static void* last_symbol = nullptr;
    if (symbol == last_symbol && memcmp(last, data, bytes) == 0) return;
    last_symbol = bytes <= sizeof last ? symbol : nullptr;
    if (last_symbol != nullptr) memcpy(last, data, bytes);
    cudaMemcpyToSymbolAsync(static_cast<const void*>(symbol), data, bytes, 0, cudaMemcpyHostToDevice,
                            static_cast<cudaStream_t>(stream()));
  }

  void launch(const Launch& launch, void** arguments) override {
    Launch shared = launch;
    // With an older CUDA, a file runs only on the interpreter, which takes the kernel itself for its handle.
#if CUDART_VERSION >= 12080
    cudaKernel_t handle = nullptr;
    cudaGetKernel(&handle, launch.kernel);
    shared.kernel = handle;
#endif
    launch_by_handle(shared, arguments);
  }

  void launch_by_handle(const Launch& launch, void** arguments) {
#ifdef WARPGLASS_PROBED
    const Probe probe = outer_->probe(launch);
    cudaMemcpyToSymbolAsync(warpglass_probe, &probe, sizeof probe, 0, cudaMemcpyHostToDevice,
                            static_cast<cudaStream_t>(stream()));
#endif
    outer_->launch(launch, arguments);
  }

 private:
  Launcher* outer_;
};

}  // namespace warpglass::module

#if CUDART_VERSION >= 12080
// For a GPU, the linker sends the file's own <<<>>> launches to one of these two, so that they are checked,
// shown and timed.
extern "C" cudaError_t __wrap___cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                                                 size_t shared_bytes, cudaStream_t /*stream*/) {
  static_cast<warpglass::module::GpuLauncher*>(warpglass::module::launcher)
      ->launch_by_handle({"kernel",
                          {grid.x, grid.y, grid.z},
                          {block.x, block.y, block.z},
                          static_cast<unsigned>(shared_bytes),
                          kernel},
                         arguments);
  return cudaSuccess;
}

extern "C" cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                               size_t shared_bytes, cudaStream_t stream) {
  cudaKernel_t handle = nullptr;
  cudaGetKernel(&handle, kernel);
  return __wrap___cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

// Waiting here would count the host's delay as kernel time. Copies are still in order with the kernels.
extern "C" cudaError_t __wrap_cudaDeviceSynchronize() { return cudaSuccess; }

#endif

// CUDA 13 dropped the old name.
#define cudaThreadSynchronize cudaDeviceSynchronize
