#pragma once

#include <optional>

#include "cuda/ptx/kernel.hpp"

namespace warpglass::ptx {

// The places in the kernel's parameters of the pointers whose memory may decide an address or a branch. Other
// memory can hold anything, and the kernel still makes the same accesses. Nothing if that cannot be told.
std::optional<std::vector<std::size_t>> pointers_that_steer(const Kernel& kernel);

}  // namespace warpglass::ptx
