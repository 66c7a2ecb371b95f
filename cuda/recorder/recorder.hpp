#pragma once

#include <memory>

#include "core/model/launch_analyzer.hpp"

namespace warpglass {

// Examines a plan of any back end by running its kernels' recording builds in this process.
std::unique_ptr<LaunchAnalyzer> make_recorder();

}  // namespace warpglass
