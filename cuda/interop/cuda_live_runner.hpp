#pragma once

#include "core/run/live_runner.hpp"
#include "cuda/runtime/cuda_backend.hpp"

namespace warpglass::gpu {

std::unique_ptr<LiveRunner> make_live_runner(CudaBackend& backend);

}  // namespace warpglass::gpu
