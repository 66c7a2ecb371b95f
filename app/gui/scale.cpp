#include "app/gui/scale.hpp"

#include <algorithm>
#include <cmath>

#include "core/documents/preferences.hpp"

namespace warpglass::gui {

float scale_for(Size window, int zoom, bool presenting) {
  const auto fitting = [&](float width, float height) {
    return std::min(static_cast<float>(window.width) / width, static_cast<float>(window.height) / height);
  };
  const float fit = fitting(1600, 900);
  // Below the design size, type shrinks more slowly than the window.
  const float natural = fit >= 1 ? fit : std::min(0.5f + fit / 2, fit * 1.125f);
  const float wanted = natural * static_cast<float>(zoom) / 100 * (presenting ? 1.25f : 1);
  // Steps spare rebuilding the fonts.
  return std::max(std::floor(std::min(wanted, fitting(1180, 660)) * 20 + 0.01f) / 20, 0.45f);
}

int next_zoom(Size window, int zoom, bool presenting, int direction) {
  for (int next = zoom; next >= Preferences::least_zoom && next <= Preferences::most_zoom;
       next += 10 * direction) {
    if (scale_for(window, next, presenting) != scale_for(window, zoom, presenting)) return next;
  }
  return zoom;
}

}  // namespace warpglass::gui
