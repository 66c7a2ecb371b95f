#pragma once

#include "core/analysis/examination.hpp"
#include "core/analysis/gpu_model.hpp"
#include "core/analysis/schedule.hpp"
#include "core/launcher.hpp"

namespace warpglass {

// Hands the blocks out in order, each to the first place on an SM that comes free. A block lasts as long as
// the slowest of its longest warp, its share of the SM's lanes, and its share of the memory's bandwidth.
Schedule simulate(const std::vector<Pass>& passes, const Profile& profile, const GpuModel& gpu);

}  // namespace warpglass
