#pragma once

#include "core/user/user_kernel.hpp"

namespace warpglass::worker {

// A KernelBuilder. `architecture` is the GPU's, or zero to build for the emulator alone.
BuiltKernel build_in_child(const KernelSource& source, int architecture, const std::stop_token& stop);

std::shared_ptr<UserKernel> run_in_child(const Variant& built_in, int architecture);

}  // namespace warpglass::worker
