#include <array>
#include <cmath>

#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

constexpr Size largest_preset{7680, 4320};

// The picture's own shape, as large as fits the box.
Size fitted(Size shape, Size box) {
  if (shape.height > shape.width) std::swap(box.width, box.height);
  const double scale =
      std::min(static_cast<double>(box.width) / shape.width, static_cast<double>(box.height) / shape.height);
  const auto side = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  return {side(shape.width), side(shape.height)};
}

void size_item(Frame& frame, const char* name, Size size) {
  const std::string text = with_times_sign(size_text(size));
  if (menu_item(name, text.c_str(), size == frame.lab.picture.image.size()))
    frame.send(command::Resize{size});
}

void typed_size(Frame& frame) {
  static std::string text;
  const Size size = frame.lab.picture.image.size();
  if (ImGui::IsWindowAppearing()) text = fmt::format("{}x{}", size.width, size.height);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  Rect row{corner, corner + ImVec2(px(230), px(30))};
  draw_text(row.cut_left(px(84)), "Exactly", muted(Font::body));
  if (!text_field(row, "Exact size", text)) return;
  std::erase(text, ' ');
  const auto failure = attempt([&] { frame.send(command::Resize{parse_size(text, "The size")}); });
  if (failure) frame.send(command::ShowError{failure->message()});
  ImGui::CloseCurrentPopup();
}

void size_chooser(Frame& frame, Rect area) {
  if (!begin_dropdown(area, "Size", with_times_sign(size_text(frame.lab.picture.image.size())))) return;
  const Size natural = frame.lab.picture.natural_size();
  size_item(frame, "Original", natural);
  ImGui::Separator();
  constexpr std::array<std::pair<const char*, Size>, 7> presets{{{"Tiny", {64, 36}},
                                                                 {"Small", {640, 360}},
                                                                 {"720p", {1280, 720}},
                                                                 {"1080p", {1920, 1080}},
                                                                 {"1440p", {2560, 1440}},
                                                                 {"4K", {3840, 2160}},
                                                                 {"8K", largest_preset}}};
  for (const auto& [name, box] : presets) size_item(frame, name, fitted(natural, box));
  ImGui::Separator();
  typed_size(frame);
  ImGui::EndPopup();
}

void array_toolbar(Frame& frame, Rect row) {
  ViewState& view = frame.view;
  const Plan& plan = *frame.lab.plan;
  if (!view.shows(Tab::replay) &&
      button_at_left(row, "Blocks", view.block_grid ? Look::selected : Look::plain))
    view.block_grid = !view.block_grid;
  if (display_of(*plan.operation).melts && button_at_left(row, frame.lab.paused ? "Play" : "Pause"))
    frame.send(command::SetPaused{!frame.lab.paused});
  if (plan.operation->seeded_by_picture && plan.job.arrays.empty()) {
    size_chooser(frame, row.cut_right(px(146)));
    row.cut_right(px(8));
    if (row.width() > px(130) && button_at_right(row, "Open a picture…")) view.dialog = Dialog::open;
  }
  if (row.width() < px(150)) return;
  if (button_at_right(row, "Numbers", view.camera.zoom >= px(34) ? Look::selected : Look::plain))
    view.camera.zoom = px(60);
  if (button_at_right(row, "Fit", view.camera.zoom ? Look::plain : Look::selected)) view.camera = {};
}

}  // namespace

void stage_toolbar(Frame& frame, Rect area) {
  ViewState& view = frame.view;
  const ClipTo clip(area);
  Rect row = area.inset(px(12), px(8));
  constexpr std::array<std::string_view, 3> modes{"Wipe", "Side by side", "Difference"};
  const Operation& operation = *frame.lab.plan->operation;
  if (operation.takes_arrays()) {
    array_toolbar(frame, row);
    return;
  }
  if (!operation.takes_picture()) {
    draw_text(row,
              operation.yields_array()
                  ? "Each cell shows its index and its result. Shades tell the blocks apart."
                  : "This operation uses no picture.",
              muted(Font::body));
    return;
  }
  if (operation.yields_picture() && !operation.transposes && !view.shows(Tab::replay) &&
      !display_of(operation).plane) {
    if (const auto mode = segmented(row, modes, static_cast<std::size_t>(view.mode)))
      view.mode = static_cast<CompareMode>(*mode);
  }
  // The quadtree is on until the button turns it off.
  const bool nested = frame.lab.plan->variant->spec.nested;
  if (operation.yields_picture() && (nested || !view.shows(Tab::replay)) &&
      button_at_left(row, nested ? "Launches" : "Blocks",
                     view.block_grid != nested ? Look::selected : Look::plain))
    view.block_grid = !view.block_grid;
  size_chooser(frame, row.cut_right(px(146)));
  row.cut_right(px(8));
  if (explores_plane(frame)) {
    if (!button_at_right(row, "The whole set")) return;
    for (const char* name : {"x", "y", "zoom"})
      frame.send(command::SetSetting{name, complete_settings(operation, {}).at(name)});
    return;
  }
  if (row.width() > px(70) && button_at_right(row, "Open…")) view.dialog = Dialog::open;
  if (row.width() < px(110) || !operation.yields_picture()) return;
  if (button_at_right(row, "1:1", view.camera.zoom == 1.0 ? Look::selected : Look::plain))
    view.camera.zoom = 1;
  if (button_at_right(row, "Fit", view.camera.zoom ? Look::plain : Look::selected)) view.camera = {};
  if (row.width() > px(64))
    draw_text(row, grouped(std::max(1.0, view.zoom_on_screen * 100)) + "%", muted(), Align::right);
}

}  // namespace warpglass::gui
