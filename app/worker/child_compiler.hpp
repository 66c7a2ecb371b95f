#pragma once

#include "core/model/user_kernel.hpp"

namespace warpglass::worker {

// Builds each file in a child process, which then runs it. `architecture` is the GPU's, or zero.
std::unique_ptr<KernelCompiler> make_compiler(int architecture);

}  // namespace warpglass::worker
