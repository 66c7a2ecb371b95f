#include "app/gui/view_state.hpp"

#include <algorithm>

namespace warpglass::gui {

void ViewState::zoom_by(double factor) {
  const double now = camera.zoom.value_or(zoom_on_screen);
  camera.zoom = std::clamp(now * factor, std::min(now, 0.02), std::max(now, 256.0));
}

}  // namespace warpglass::gui
