#pragma once

#include "core/model/plan.hpp"
#include "cuda/runtime/device_launcher.hpp"

namespace warpglass::gpu {

// Runs the plan's probed build a few times, and returns the run of middling length.
Schedule trace_blocks(const Plan& plan, DeviceLauncher& launcher, const void* in, void* out);

Ceilings measure_ceilings(cudaStream_t stream, int multiprocessors);

}  // namespace warpglass::gpu
