#include "app/gui/kit/landmarks.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/stage_overlays.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/presenter.hpp"
#include "core/base/text.hpp"
#include "core/operations/plane.hpp"

namespace warpglass::gui {
namespace {

// The camera moves over the picture on show at once. Where it points becomes the next picture's settings.
// Returns false, and changes nothing, where the zoom is at its limit already.
bool follow_camera(Frame& frame, const Plan& shown, const Placement& placed, double fitting_zoom) {
  const Camera& camera = frame.view.camera;
  const Settings was = complete_settings(*shown.operation, shown.job.settings);
  const double span = Plane::width_at_zoom_1 / was.at("zoom");
  const Settings wanted{
      {"x", was.at("x") + (camera.centre_x - 0.5) * span},
      {"y", was.at("y") - (camera.centre_y - 0.5) * span * placed.size.height / placed.size.width},
      {"zoom", was.at("zoom") * placed.zoom / fitting_zoom}};
  const Parameter& zoom =
      *std::ranges::find(shown.operation->parameters, std::string_view("zoom"), &Parameter::name);
  if (placed.zoom != fitting_zoom && std::clamp(wanted.at("zoom"), zoom.min, zoom.max) == was.at("zoom"))
    return false;
  for (const Parameter& parameter : shown.operation->parameters) {
    if (const auto value = wanted.find(parameter.name); value != wanted.end())
      frame.send(
          command::SetSetting{parameter.name, std::clamp(value->second, parameter.min, parameter.max)});
  }
  return true;
}

void draw_quadtree(Rect stage, const Placement& placed, const Result& result) {
  const ClipTo clip(placed.visible());
  const auto colour = [](int depth) {
    return blended(ink_of(ramp_colour(1 - 0.3 * depth)), IM_COL32_WHITE, 0.2f * static_cast<float>(depth));
  };
  std::array<int, 3> counts{};
  for (int depth = static_cast<int>(counts.size()) - 1; depth >= 0; --depth) {
    for (const ChildLaunches::Tile& tile : result.child_launches) {
      if (tile.depth != depth) continue;
      const Rect box = placed.on_screen(tile.left, tile.top, tile.side, tile.side);
      const float weight = depth == 0 ? px(2) : 1;
      if (depth == 0) outline(box, IM_COL32(255, 255, 255, 150));
      draw_line({box.centre().x, box.min.y}, {box.centre().x, box.max.y}, colour(depth), weight);
      draw_line({box.min.x, box.centre().y}, {box.max.x, box.centre().y}, colour(depth), weight);
      ++counts[static_cast<std::size_t>(depth)];
    }
  }
  const Rect shown = placed.visible().within(stage);
  ImVec2 at{shown.min.x + px(10), shown.max.y - px(10)};
  for (int depth = 0; const int count : counts) {
    const std::string text = depth == 0 ? fmt::format("Child launches at depth 1: {}", count)
                                        : fmt::format("{}: {}", depth + 1, grouped(count));
    at.x = draw_chip(at, {0, 1}, text, colour(depth++)).max.x + px(6);
  }
}

}  // namespace

void plane_stage(Frame& frame, Rect area) {
  const Result* result = frame.lab.shown();
  if (result == nullptr || frame.presenter.output() == nullptr) return;
  ViewState& view = frame.view;
  const Plan& shown = *result->plan;
  if (std::exchange(view.plane_on_show, shown.id) != shown.id) view.camera = {};
  const ClipTo clip(area);
  const Size size = result->outputs.picture().size();
  const Camera before = view.camera;
  steer_camera(view, place(area, size, view.camera), area.centre(), area);
  if (view.camera != before &&
      !follow_camera(frame, shown, place(area, size, view.camera), place(area, size, {}).zoom))
    view.camera = before;
  const Placement placed = place(area, size, view.camera);
  view.zoom_on_screen = placed.zoom;
  mark_control("Output picture", placed.visible());
  render::Pane& pane = frame.panes.emplace_back(pane_of(placed, frame.presenter.output()));
  if (result->verdict.unwritten != 0) pane.poison = result->poison;
  if (shown.variant->spec.nested && !view.block_grid) draw_quadtree(area, placed, *result);
  const Work work = shown.work(nullptr, nullptr);
  draw_chip(placed.visible().min + ImVec2(px(10), px(10)), {0, 0},
            fmt::format("x {:.9g}, y {:.9g}, zoom {:.3g}", work.setting("x"), work.setting("y"),
                        work.setting("zoom")));
  if (view.block_grid && !shown.variant->spec.nested)
    draw_chip(area.max - ImVec2(px(12), px(12)), {1, 1}, draw_block_grid(placed, shown));
}

}  // namespace warpglass::gui
