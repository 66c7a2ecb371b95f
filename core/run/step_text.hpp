#pragma once

#include "core/model/capture.hpp"

namespace warpglass {

// "add<<<4, 256, 0>>>", "copy host to d_a, 4 kB"
std::string step_text(const Capture& capture, const CapturedStep& step);

}  // namespace warpglass
