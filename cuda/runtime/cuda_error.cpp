#include "cuda/runtime/cuda_error.hpp"

#include <mutex>

#include "core/base/failure.hpp"

namespace warpglass::gpu {
namespace {

std::mutex launched_mutex;
std::string launched;

// After these, every CUDA call of the process fails.
bool ends_context(cudaError_t error) {
  switch (error) {
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorContextIsDestroyed:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorExternalDevice: return true;
    default: return false;
  }
}

}  // namespace

std::string error_text(cudaError_t error) {
  return fmt::format("{} (CUDA error {})", cudaGetErrorString(error), static_cast<int>(error));
}

void note_launched(std::string kernels) {
  const std::scoped_lock lock(launched_mutex);
  launched = std::move(kernels);
}

void check(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  if (ends_context(error)) {
    const std::scoped_lock lock(launched_mutex);
    fail(Cause::device_lost, "The GPU had a fault while {}: {}.",
         launched.empty() ? doing : "running " + launched, error_text(error));
  }
  fail(error == cudaErrorMemoryAllocation ? Cause::out_of_memory : Cause::failed, "CUDA failed while {}: {}.",
       doing, error_text(error));
}

}  // namespace warpglass::gpu
