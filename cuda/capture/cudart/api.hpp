// CUDA's C interface, spelt out here because a build may have no CUDA headers. Launches and copies end before
// they return, so streams and events have nothing to wait for.
#pragma once

#include "cuda/capture/runtime.hpp"

#define WARPGLASS_API extern "C" [[gnu::visibility("default")]]

namespace warpglass::capture {

// As cudaError_t.
// NOLINTNEXTLINE(performance-enum-size): it is an int in CUDA's interface
enum Error : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_symbol = 13,
  invalid_device = 101,
};

inline Runtime* runtime = nullptr;
inline Error last_error = success;

inline Error noted(Error error) {
  if (error != success) last_error = error;
  return error;
}

}  // namespace warpglass::capture
