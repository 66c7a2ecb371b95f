#include "app/gui/view_state.hpp"

#include <algorithm>

namespace warpglass::gui {

void ViewState::show(Tab wanted) {
  // Two sources need the whole width.
  if ((wanted == Tab::compare) != (tab == Tab::compare)) dock_maximised = wanted == Tab::compare;
  tab = wanted;
  dock_open = true;
}

void ViewState::zoom_by(double factor) {
  const double now = camera.zoom.value_or(zoom_on_screen);
  camera.zoom = std::clamp(now * factor, std::min(now, 0.02), std::max(now, 256.0));
}

}  // namespace warpglass::gui
