// Which back ends this build has. CMake picks wiring_cuda.cpp or wiring_no_cuda.cpp.
#pragma once

#include "core/live_runner.hpp"

namespace warpglass {

// With `wanted` set to a back end that needs no GPU, the GPU is not started.
Backends make_backends(std::string_view wanted = "auto");

void add_cuda_backend(Backends& backends);
// Null without a working CUDA device.
std::unique_ptr<LiveRunner> make_live_runner(const Backends& backends);

}  // namespace warpglass
