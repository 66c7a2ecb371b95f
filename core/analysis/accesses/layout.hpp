#pragma once

#include "core/analysis/accesses/pixel_log.hpp"

namespace warpglass {

struct Survey {
  Layout layout;
  std::vector<std::optional<Target>> targets;  // for each launch
  bool extrapolated = false;
};

// Recording every block of a 4K picture takes seconds. So, if `extrapolate` allows it and a few blocks
// from all over the grid each repeat block 0's pattern a step further on, the rest are taken to as well.
Survey survey(Workspace& workspace, bool extrapolate, const Progress& progress);

// Whether two launches are the same step of a loop.
bool same_step(const Launch& first, const Launch& second);

}  // namespace warpglass
