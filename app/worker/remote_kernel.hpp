#pragma once

#include "core/model/user_kernel.hpp"

namespace warpglass::worker {

// Both work in child processes. `architecture` is the GPU's, or zero without one.
std::unique_ptr<KernelCompiler> make_compiler(int architecture);
std::unique_ptr<VariantIsolator> make_isolator(int architecture);

}  // namespace warpglass::worker
