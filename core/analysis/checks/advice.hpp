#pragma once

#include "core/model/finding.hpp"
#include "core/model/workspace.hpp"

namespace warpglass {

// What slows the launch down, from a few blocks of its optimised code.
Findings advise(OpenLaunch& open, Size size);

}  // namespace warpglass
