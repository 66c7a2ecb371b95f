#pragma once

#include <utility>

#include "cuda/capture/runtime.hpp"

namespace warpglass::capture {

// In the words of NVIDIA's runtime, since programs print them.
constexpr std::pair<const char*, const char*> name_and_text(int error) {
  switch (error) {
    case success: return {"cudaSuccess", "no error"};
    case invalid_value: return {"cudaErrorInvalidValue", "invalid argument"};
    case out_of_memory: return {"cudaErrorMemoryAllocation", "out of memory"};
    case 3: return {"cudaErrorInitializationError", "initialization error"};
    case 9: return {"cudaErrorInvalidConfiguration", "invalid configuration argument"};
    case invalid_pitch: return {"cudaErrorInvalidPitchValue", "invalid pitch argument"};
    case invalid_symbol: return {"cudaErrorInvalidSymbol", "invalid device symbol"};
    case invalid_direction: return {"cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"};
    case invalid_device: return {"cudaErrorInvalidDevice", "invalid device ordinal"};
    case invalid_handle: return {"cudaErrorInvalidResourceHandle", "invalid resource handle"};
    case illegal_state:
      return {"cudaErrorIllegalState", "the operation cannot be performed in the present state"};
    case 600: return {"cudaErrorNotReady", "device not ready"};
    case illegal_address: return {"cudaErrorIllegalAddress", "an illegal memory access was encountered"};
    case failed_assertion: return {"cudaErrorAssert", "device-side assert triggered"};
    case already_registered:
      return {"cudaErrorHostMemoryAlreadyRegistered",
              "part or all of the requested memory range is already mapped"};
    case not_registered:
      return {"cudaErrorHostMemoryNotRegistered",
              "pointer does not correspond to a registered memory region"};
    case misaligned_address: return {"cudaErrorMisalignedAddress", "misaligned address"};
    case launch_failure: return {"cudaErrorLaunchFailure", "unspecified launch failure"};
    case cooperative_launch_too_large:
      return {"cudaErrorCooperativeLaunchTooLarge", "too many blocks in cooperative launch"};
    case 801: return {"cudaErrorNotSupported", "operation not supported"};
    case not_while_capturing:
      return {"cudaErrorStreamCaptureUnsupported", "operation not permitted when stream is capturing"};
    case capture_invalidated:
      return {"cudaErrorStreamCaptureInvalidated", "operation failed due to a previous error during capture"};
    default: return {"unrecognized error code", "unrecognized error code"};
  }
}

}  // namespace warpglass::capture
