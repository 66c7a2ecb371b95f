#pragma once

#include "core/model/gpu_model.hpp"
#include "core/model/launch_analyzer.hpp"
#include "core/model/workspace.hpp"

namespace warpglass {

// From a sample of each launch's blocks, as many as make about `accesses` accesses.
Profile profile_launches(Workspace& workspace, const GpuModel& gpu, double accesses,
                         const std::stop_token& stop);

// Without `launch`, it is of the one that runs the most instructions.
CodeListing list_code(Workspace& workspace, const GpuModel& gpu, std::optional<std::size_t> launch,
                      const std::stop_token& stop);

}  // namespace warpglass
