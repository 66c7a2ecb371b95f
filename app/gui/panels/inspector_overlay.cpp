#include "app/gui/panels/inspector_overlay.hpp"

#include <fmt/ranges.h>

#include "app/gui/kit/draw.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// The threads of the whole grid that lie beyond the picture.
void draw_overhang(const Placement& place, Size reach) {
  const Size size = place.size;
  const ImU32 colour = faded(palette().bad, 0.35f);
  if (reach.width > size.width)
    fill(place.on_screen(size.width, 0, reach.width - size.width, reach.height).within(place.area), colour);
  if (reach.height > size.height) {
    fill(place.on_screen(0, size.height, std::min(size.width, reach.width), reach.height - size.height)
             .within(place.area),
         colour);
  }
}

std::string values_text(const std::vector<double>& values) {
  return fmt::format("{:3}", fmt::join(values, " "));
}

}  // namespace

void fill_runs(const Placement& place, const std::vector<PixelRun>& runs, ImU32 colour) {
  Rect last{};
  int drawn = 0;
  for (const PixelRun& run : runs) {
    Rect box = place.on_screen(run.x, run.y, run.length, 1);
    box.min = {std::floor(box.min.x), std::floor(box.min.y)};
    box.max = {std::max(std::floor(box.max.x), box.min.x + 1),
               std::max(std::floor(box.max.y), box.min.y + 1)};
    const bool repeats = box.min.x == last.min.x && box.min.y == last.min.y;
    if (repeats || box.within(place.area).width() <= 0 || box.within(place.area).height() <= 0) continue;
    if (++drawn > 6000) return;
    fill(last = box, colour);
  }
}

void point_inspector(Frame& frame, std::optional<PixelAt> under_pointer, bool clicked, Size size) {
  ViewState& view = frame.view;
  if (under_pointer && clicked) view.inspection_held = !view.inspection_held;
  PixelAt wanted = view.inspected.value_or(PixelAt{size.width / 2, size.height / 2});
  if (under_pointer && !view.inspection_held) wanted = *under_pointer;
  wanted = {std::min(wanted.x, size.width - 1), std::min(wanted.y, size.height - 1)};
  if (std::exchange(view.inspected, wanted) != wanted) frame.send(command::Inspect{wanted});
}

void draw_threads(const Placement& place, const Inspection& found) {
  const ClipTo clip(place.area);
  draw_overhang(place, found.grid_reach);
  fill_runs(place, found.block_pixels, faded(palette().gpu, 0.5f));
  fill_runs(place, found.warp_pixels, faded(palette().warning, 0.8f));
  if (place.zoom < 5) {
    fill_runs(place, found.spare_pixels, palette().bad);
    return;
  }
  for (const PixelRun& run : found.spare_pixels) {
    const Rect cell = place.on_screen(run.x, run.y, run.length, 1).inset(1, 1);
    if (place.area.contains(cell.centre())) outline(cell, palette().bad);
  }
  outline(place.on_screen(found.pixel.x, found.pixel.y, 1, 1).inset(-1, -1), IM_COL32_WHITE, 0, px(2));
}

void draw_inspection(const Frame& frame, const Placement& place, Rect stage) {
  const Result* result = frame.lab.result();
  const auto& found = frame.lab.studies.inspection.answer;
  if (!found || result == nullptr) return;
  draw_threads(place, *found);
  const ImVec2 at = place.on_screen(found->pixel.x + 0.5, found->pixel.y + 0.5);
  if (place.zoom < 5) ImGui::GetWindowDrawList()->AddCircle(at, px(18), IM_COL32_WHITE, 0, px(2));
  const auto [input, output] = values_at(*result, found->pixel);
  std::string text = joined(found->arithmetic, "\n");
  text += fmt::format("{}({}, {})", text.empty() ? "" : "\n", found->pixel.x, found->pixel.y);
  if (!display_of(*result->plan->operation).plane) text += "  in " + values_text(input);
  if (!found->by_reading) text += "  out " + (output.empty() ? "never written" : values_text(output));
  // Out of the way of the pixel.
  const bool at_top = at.y > stage.max.y - text_size(text, Font::small_code).y - px(48);
  draw_chip({stage.min.x + px(10), at_top ? stage.min.y + px(10) : stage.max.y - px(10)},
            {0, at_top ? 0.0f : 1.0f}, text, IM_COL32_WHITE, Font::small_code);
}

}  // namespace warpglass::gui
