#include "core/operations/plane.hpp"

#include <cmath>

namespace warpglass {

Plane::Plane(const Work& work)
    : step(width_at_zoom_1 / work.setting("zoom") / work.width),
      left(work.setting("x") - step * (work.width - 1) / 2),
      top(work.setting("y") + step * (work.height - 1) / 2),
      iterations(static_cast<int>(work.setting("iterations"))) {
  for (int shade = 0; shade < shades; ++shade) {
    // From night blue through white to amber, and back.
    const auto wave = [&](double lag) {
      return static_cast<unsigned>(
          132 - 122 * std::cos(2 * M_PI * (std::sqrt(static_cast<double>(shade) / shades) - lag)));
    };
    colours[shade] = 0xFF000000U | wave(0.02) << 16U | wave(0.14) << 8U | wave(0.24);
  }
}

}  // namespace warpglass
