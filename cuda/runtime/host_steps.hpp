#pragma once

#include "cuda/runtime/device_launcher.hpp"

namespace warpglass::gpu {

// Runs the plan as a first CUDA program would, with new pageable buffers each time.
HostSteps time_host_steps(const Plan& plan, DeviceLauncher& launcher, const Effort& effort);

}  // namespace warpglass::gpu
