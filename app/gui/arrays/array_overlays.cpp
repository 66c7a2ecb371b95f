#include "app/gui/arrays/array_overlays.hpp"

#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// At least two screen pixels each way.
Rect visibly(Rect cells) {
  const ImVec2 grow{std::max(0.0f, px(2) - cells.width()) / 2, std::max(0.0f, px(2) - cells.height()) / 2};
  return {cells.min - grow, cells.max + grow};
}

void light(const Placement& place, Rect cells) {
  const ClipTo clip(place.area);
  if (place.zoom < 8) {
    fill(visibly(cells), IM_COL32_WHITE);
  } else {
    outline(cells, IM_COL32_WHITE, 0, px(2.5f));
  }
}

// All but the band is darkened. Lines part it into the tiles that the block loads one after another.
void light_band(const Placement& place, Rect band, bool across, int depth) {
  const ClipTo clip(place.visible());
  const Rect whole = place.visible();
  band = band.within(whole);
  const ImU32 shade = faded(palette().stage, 0.62f);
  fill({whole.min, across ? ImVec2(whole.max.x, band.min.y) : ImVec2(band.min.x, whole.max.y)}, shade);
  fill({across ? ImVec2(whole.min.x, band.max.y) : ImVec2(band.max.x, whole.min.y), whole.max}, shade);
  const int length = across ? place.size.width : place.size.height;
  for (int at = depth; depth > 1 && depth * place.zoom >= 5 && at < length; at += depth) {
    const ImVec2 point = place.on_screen(at, at);
    draw_line(across ? ImVec2(point.x, band.min.y) : ImVec2(band.min.x, point.y),
              across ? ImVec2(point.x, band.max.y) : ImVec2(band.max.x, point.y), palette().warning, px(1));
  }
  outline(visibly(band), palette().warning, 0, px(1.5f));
}

}  // namespace

std::string draw_product_cell(const Plan& plan, PixelAt cell, const Placement& a, const Placement& b,
                              const Placement& out) {
  std::string text = fmt::format("Row {} × column {}.", cell.y, cell.x);
  // Nothing but the inspector knows the tiles of a user's kernel.
  if (const Launch* launch = plan.main_launch(); launch != nullptr && plan.variant->text.empty()) {
    const Size tile = launch->tile.width != 0
                          ? launch->tile
                          : Size{static_cast<int>(launch->block.x), static_cast<int>(launch->block.y)};
    const int left = cell.x / tile.width * tile.width;
    const int top = cell.y / tile.height * tile.height;
    light_band(a, a.on_screen(0, top, a.size.width, tile.height), true, launch->tile_depth);
    light_band(b, b.on_screen(left, 0, tile.width, b.size.height), false, launch->tile_depth);
    const ClipTo clip(out.area);
    outline(out.on_screen(left, top, std::min(tile.width, out.size.width - left),
                          std::min(tile.height, out.size.height - top)),
            palette().warning, 0, px(2));
    text += with_times_sign(fmt::format(" Its block: {} x {} cells", tile.height, tile.width));
    text += launch->tile_depth > 1 ? fmt::format(", in tiles {} deep.", launch->tile_depth) : ".";
  }
  light(a, a.on_screen(0, cell.y, a.size.width, 1));
  light(b, b.on_screen(cell.x, 0, 1, b.size.height));
  return text;
}

std::string draw_sparse_row(const ShownResult& result, int row, const Placement& matrix, const Placement& x) {
  const std::span starts = result.arrays[1].buffer.elements<int>().subspan(static_cast<std::size_t>(row));
  const std::span columns = result.arrays[2].buffer.elements<int>().subspan(
      static_cast<std::size_t>(starts[0]), static_cast<std::size_t>(starts[1] - starts[0]));
  {
    const ClipTo clip(matrix.area);
    fill(visibly(matrix.on_screen(0, row, matrix.size.width, 1)), IM_COL32(255, 255, 255, 70));
  }
  for (const int column : columns.first(std::min<std::size_t>(columns.size(), 2000))) {
    const int line = column / x.size.width;
    light(x, x.on_screen(column % x.size.width, line, 1, 1));
  }
  return fmt::format(
      "Row {} of a has {}.", grouped(row),
      columns.size() == 1 ? "1 entry" : grouped(static_cast<double>(columns.size())) + " entries");
}

std::vector<PixelRun> as_drawn(const std::vector<PixelRun>& runs, int width, const Placement& place) {
  const int drawn = place.size.width;
  if (width == drawn) return runs;
  std::vector<PixelRun> wrapped_runs;
  for (const PixelRun& run : runs) {
    for (int at = run.x, end = run.x + run.length; run.y == 0 && at < end; at += wrapped_runs.back().length)
      wrapped_runs.push_back({at % drawn, at / drawn, std::min(end - at, drawn - at % drawn)});
  }
  return wrapped_runs;
}

}  // namespace warpglass::gui
