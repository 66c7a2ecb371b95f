#pragma once

#include "core/base/progress.hpp"
#include "core/model/image.hpp"

namespace warpglass {

inline constexpr Size default_sample_size{1920, 1080};

// The built-in picture, ray-traced at this size: a glass ball among coloured ones, on a grid at dusk.
Image render_sample(Size size, const Progress& progress = {});

}  // namespace warpglass
