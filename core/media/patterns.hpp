#pragma once

#include <array>

#include "core/base/progress.hpp"
#include "core/model/image.hpp"

namespace warpglass {

// The pictures that the program makes itself, at any size. Some kernels' times depend on the content.
enum class Pattern : std::uint8_t { sample, noise, flat, moving };

inline constexpr std::array all_patterns{Pattern::sample, Pattern::noise, Pattern::flat, Pattern::moving};

const char* pattern_name(Pattern pattern);
// The moving scene is a clip, which open_picture() makes.
Image render_pattern(Pattern pattern, Size size, const Progress& progress = {});

}  // namespace warpglass
