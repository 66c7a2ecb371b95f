#pragma once

#include "core/model/gpu_model.hpp"
#include "core/model/launch_analyzer.hpp"
#include "core/model/launcher.hpp"
#include "core/model/schedule.hpp"

namespace warpglass {

// Hands the blocks out in order, each to the first place on an SM that comes free. A block lasts as long as
// the slowest of its longest warp, its share of the SM's lanes, and its share of the memory's bandwidth.
Schedule simulate(const std::vector<Launch>& launches, const Profile& profile, const GpuModel& gpu);

}  // namespace warpglass
