#include "app/gui/panels/placement.hpp"

namespace warpglass::gui {
namespace {

double fitting_zoom(Rect area, Size size) {
  const Rect room = area.inset(px(12), px(12));
  return std::max(1e-4, std::min(static_cast<double>(room.width()) / size.width,
                                 static_cast<double>(room.height()) / size.height));
}

}  // namespace

Placement place(Rect area, Size size, const Camera& camera) {
  const double zoom = camera.zoom.value_or(fitting_zoom(area, size));
  // Whole screen pixels keep a 1:1 view sharp.
  return {area, size, std::round(area.centre().x - camera.centre_x * size.width * zoom),
          std::round(area.centre().y - camera.centre_y * size.height * zoom), zoom};
}

render::Pane pane_of(const Placement& place, const render::Texture* texture) {
  const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
  const auto edge = [&](float at) { return static_cast<int>(std::lround(at * scale)); };
  return {.left = edge(place.area.min.x),
          .top = edge(place.area.min.y),
          .right = edge(place.area.max.x),
          .bottom = edge(place.area.max.y),
          .picture = texture,
          .origin_x = place.origin_x * scale,
          .origin_y = place.origin_y * scale,
          .zoom = place.zoom * scale};
}

}  // namespace warpglass::gui
