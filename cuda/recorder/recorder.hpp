#pragma once

#include <memory>

#include "core/analysis/examination.hpp"

namespace warpglass {

// Examines a plan of any back end by running its kernels' recording builds in this process.
std::unique_ptr<Examiner> make_recorder();

}  // namespace warpglass
