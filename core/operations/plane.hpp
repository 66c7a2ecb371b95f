#pragma once

#include "core/model/launcher.hpp"

namespace warpglass {

// The part of the complex plane that a picture shows, and its colours. Plain data, so that a kernel can read
// it.
struct Plane {
  static constexpr double width_at_zoom_1 = 3.6;
  static constexpr int shades = 96;
  static constexpr unsigned inside = 0xFF100804;

  // From the settings `x`, `y`, `zoom` and `iterations`.
  explicit Plane(const Work& work);

  double step;  // from one pixel to the next
  double left;
  double top;
  int iterations;
  unsigned colours[shades]{};  // by the number of steps to escape, round and round
};

}  // namespace warpglass
