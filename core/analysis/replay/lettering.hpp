#pragma once

#include <string_view>

#include "core/model/image.hpp"

namespace warpglass {

// Writes a line in the window's typeface onto a canvas. `before` is the share of its width that lies left of
// `at`, which is on the baseline.
void letter(const Canvas& canvas, PixelAt at, std::string_view text, float height, Pixel colour,
            float before = 0);

}  // namespace warpglass
