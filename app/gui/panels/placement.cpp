#include "app/gui/panels/placement.hpp"

#include "app/gui/kit/widgets.hpp"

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
  const auto edge = [](float at) { return static_cast<int>(std::lround(at)); };
  return {.left = edge(place.area.min.x),
          .top = edge(place.area.min.y),
          .right = edge(place.area.max.x),
          .bottom = edge(place.area.max.y),
          .picture = texture,
          .origin_x = place.origin_x,
          .origin_y = place.origin_y,
          .zoom = place.zoom};
}

Size canvas_size(Rect area) {
  return {std::max(1, static_cast<int>(std::lround(area.width()))),
          std::max(1, static_cast<int>(std::lround(area.height())))};
}

render::Pane pane_filling(Rect area, const render::Texture& texture) {
  return pane_of({area, texture.size(), std::round(area.min.x), std::round(area.min.y), 1}, &texture);
}

bool steer_camera(ViewState& view, const Placement& under, ImVec2 middle, Rect stage) {
  const ImGuiIO& io = ImGui::GetIO();
  Camera& camera = view.camera;
  const Touch picture = touch("Stage", stage);
  if (picture.held && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
    camera.zoom = under.zoom;
    camera.centre_x -= io.MouseDelta.x / (under.zoom * under.size.width);
    camera.centre_y -= io.MouseDelta.y / (under.zoom * under.size.height);
  }
  if (ImGui::IsWindowHovered() && stage.contains(io.MousePos) && io.MouseWheel != 0) {
    camera.zoom = under.zoom;
    view.zoom_by(std::pow(1.25, io.MouseWheel));
    // The point under the pointer stays there.
    const double shift = 1 / under.zoom - 1 / camera.zoom.value_or(under.zoom);
    camera.centre_x += (io.MousePos.x - middle.x) * shift / under.size.width;
    camera.centre_y += (io.MousePos.y - middle.y) * shift / under.size.height;
  }
  if (picture.hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) camera = {};
  camera.centre_x = std::clamp(camera.centre_x, 0.0, 1.0);
  camera.centre_y = std::clamp(camera.centre_y, 0.0, 1.0);
  return picture.clicked && io.MouseDragMaxDistanceSqr[0] < 16;
}

}  // namespace warpglass::gui
