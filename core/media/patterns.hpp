#pragma once

#include <array>

#include "core/base/progress.hpp"
#include "core/model/image.hpp"

namespace warpglass {

// The pictures that the program makes itself, at any size. Some kernels' times depend on the content.
enum class Pattern : std::uint8_t { sample, noise, flat };

inline constexpr std::array all_patterns{Pattern::sample, Pattern::noise, Pattern::flat};

const char* pattern_name(Pattern pattern);
Image render_pattern(Pattern pattern, Size size, const Progress& progress = {});

}  // namespace warpglass
