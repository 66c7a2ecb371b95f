#include "cuda/runtime/device_info.hpp"

#include <fmt/ranges.h>

#include "core/base/text.hpp"
#include "cuda/runtime/cuda_error.hpp"
#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {
namespace {

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

std::string why_no_device(cudaError_t error) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  // Without any driver, CUDA's own text blames an old one.
  if (driver == 0)
    return "No NVIDIA driver is installed. If this computer has an NVIDIA GPU, install its driver.";
  if (error == cudaErrorNoDevice) return "The NVIDIA driver sees no GPU.";
  if (error == cudaErrorInsufficientDriver) {
    return fmt::format(
        "The NVIDIA driver supports CUDA {}, and this build uses {}. Update the driver, or build with an older toolkit.",
        version_text(driver), version_text(CUDART_VERSION));
  }
  return fmt::format("CUDA did not start: {}.", error_text(error));
}

Dim3 shape(const int* sides) {
  return {static_cast<unsigned>(sides[0]), static_cast<unsigned>(sides[1]), static_cast<unsigned>(sides[2])};
}

}  // namespace

BackendInfo describe_device() {
  BackendInfo info{.name = "cuda", .processor = Processor::gpu};
  cudaDeviceProp device{};
  int count = 0;
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&device, 0);
  if (error == cudaSuccess) error = cudaFree(nullptr);
  if (error != cudaSuccess) {
    info.reason = why_no_device(error);
    return info;
  }

  info.device = static_cast<const char*>(device.name);
  info.details =
      fmt::format("compute capability {}.{}, {} SMs, {} of memory, {} of L2 cache, CUDA {}", device.major,
                  device.minor, device.multiProcessorCount, bytes_text(device.totalGlobalMem),
                  bytes_text(static_cast<std::size_t>(device.l2CacheSize)), version_text(CUDART_VERSION));
  info.limits = {.block_threads = static_cast<unsigned>(device.maxThreadsPerBlock),
                 .block = shape(device.maxThreadsDim),
                 .grid = shape(device.maxGridSize),
                 .shared_bytes = static_cast<unsigned>(device.sharedMemPerBlockOptin),
                 .multiprocessors = device.multiProcessorCount,
                 // About a third of a second when every step waits for memory; watchdogs allow two or more.
                 .steps_in_thread = 960 * 540,
                 .steps_in_job = 2e9 * device.multiProcessorCount};
  cudaDeviceGetAttribute(&info.limits.double_slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0);
  info.model = GpuModel{.name = info.device,
                        .multiprocessors = device.multiProcessorCount,
                        .threads = device.maxThreadsPerMultiProcessor,
                        .blocks = device.maxBlocksPerMultiProcessor,
                        .shared_bytes = static_cast<int>(device.sharedMemPerMultiprocessor),
                        .shared_reserve = static_cast<int>(device.reservedSharedMemPerBlock),
                        .registers = device.regsPerMultiprocessor,
                        .architecture = 10 * device.major + device.minor,
                        .l2_bytes = static_cast<double>(device.l2CacheSize)};
  if (error = probe_kernel_image(); error != cudaSuccess) {
    const char* remedy = "Build again here, with scripts/run.";
    if (count > 1)
      remedy = "Choose another GPU with CUDA_VISIBLE_DEVICES, or build again here, with scripts/run.";
    if (count == 1 && info.model->architecture < 61) remedy = "Warpglass needs sm_61 or newer.";
    info.reason = fmt::format("This build is for sm_{}, and {} is sm_{}: {}. {}",
                              fmt::join(built_architectures(), ", sm_"), info.device,
                              info.model->architecture, error_text(error), remedy);
  }
  return info;
}

std::size_t l2_cache_bytes() {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, 0), "asking for the cache size");
  return static_cast<std::size_t>(bytes);
}

}  // namespace warpglass::gpu
