#pragma once

#include "core/model/operation.hpp"
#include "core/run/lone_kernel.hpp"

namespace warpglass::gpu {

// Host code that launches the kernel called `entry` over the picture. It stays loaded.
HostFunction load_lone_kernel(const LoneKernel& kernel, const std::string& cubin, const std::string& entry,
                              bool probed);

}  // namespace warpglass::gpu
