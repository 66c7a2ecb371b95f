#pragma once

#include "core/model/backend.hpp"

namespace warpglass::gpu {

// The current CUDA device and its limits, or why there is none to use.
BackendInfo describe_device();

std::size_t l2_cache_bytes();

}  // namespace warpglass::gpu
