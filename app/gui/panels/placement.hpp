#pragma once

#include <cmath>

#include "app/gui/frame.hpp"

namespace warpglass::gui {

// Where a picture lies on the screen, and the part of the screen that shows it.
struct Placement {
  Rect area;
  Size size;
  double origin_x = 0;
  double origin_y = 0;
  double zoom = 1;

  [[nodiscard]] ImVec2 on_screen(double x, double y) const {
    return {static_cast<float>(origin_x + x * zoom), static_cast<float>(origin_y + y * zoom)};
  }
  [[nodiscard]] Rect on_screen(double x, double y, double width, double height) const {
    return {on_screen(x, y), on_screen(x + width, y + height)};
  }
  [[nodiscard]] Rect visible() const { return on_screen(0, 0, size.width, size.height).within(area); }
  // The nearest pixel of the picture.
  [[nodiscard]] PixelAt pixel_at(ImVec2 point) const {
    return {static_cast<int>(std::clamp(std::floor((point.x - origin_x) / zoom), 0.0, size.width - 1.0)),
            static_cast<int>(std::clamp(std::floor((point.y - origin_y) / zoom), 0.0, size.height - 1.0))};
  }
};

Placement place(Rect area, Size size, const Camera& camera);
render::Pane pane_of(const Placement& place, const render::Texture* texture);
// For a texture that is drawn to fit an area pixel for pixel: its size, and its pane.
Size canvas_size(Rect area);
render::Pane pane_filling(Rect area, const render::Texture& texture);

// Pans and zooms with the pointer. `middle` is where the camera's centre is drawn. Returns whether the stage
// was clicked without being dragged.
bool steer_camera(ViewState& view, const Placement& under, ImVec2 middle, Rect stage);

}  // namespace warpglass::gui
