#pragma once

#include <cstdint>

namespace warpglass {

enum class Flaw : std::uint8_t {
  none,
  red_for_blue,
  one_pixel_off,
  drops_alpha,
  skips_last_pixel,
  writes_past_end,
  writes_before_start,
};

}  // namespace warpglass
