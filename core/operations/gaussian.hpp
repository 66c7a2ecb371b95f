#pragma once

#include "core/model/launcher.hpp"

namespace warpglass {

// The blur's normalised weights along one axis. Plain data, so that it can be a kernel's argument.
struct Gaussian {
  static constexpr int largest_radius = 32;
  static constexpr int most_taps = 2 * largest_radius + 1;

  // From the settings `radius` and `sigma`; padded with zeros to `at_least` if that is the larger radius.
  explicit Gaussian(const Work& work, int at_least = 0);
  [[nodiscard]] int taps() const { return 2 * radius + 1; }

  int radius = 0;
  float weights[most_taps]{};
};

}  // namespace warpglass
