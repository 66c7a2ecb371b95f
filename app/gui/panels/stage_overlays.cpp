#include "app/gui/panels/stage_overlays.hpp"

#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

constexpr ImU32 grid_ink = IM_COL32(255, 255, 255, 150);
constexpr ImU32 grid_shadow = IM_COL32(0, 0, 0, 110);

// One pixel wide, with a shadow, so that it shows on any picture.
void hairline(ImVec2 from, ImVec2 to, Rect within) {
  const auto snapped = [](ImVec2 point) { return ImVec2(std::round(point.x), std::round(point.y)); };
  const Rect line = Rect{snapped(from), snapped(to) + ImVec2(1, 1)}.within(within.inset(-1, -1));
  if (line.width() <= 0 || line.height() <= 0) return;
  fill({line.min + ImVec2(1, 1), line.max + ImVec2(1, 1)}, grid_shadow);
  fill(line, grid_ink);
}

// How many blocks to step between lines, so that they stay apart on the screen.
long long thinning(double block_on_screen) {
  long long step = 1;
  while (block_on_screen * static_cast<double>(step) < px(7)) step *= 2;
  return step;
}

std::string thinning_note(long long step) {
  return step > 1 ? fmt::format("; a line every {}", grouped(static_cast<double>(step))) : "";
}

std::string draw_tiles(const Placement& place, double width, double height, double columns, double rows) {
  // Blocks at the edge hang over the picture; those wholly beyond it are left out.
  columns = std::min(columns, std::ceil(place.size.width / width));
  rows = std::min(rows, std::ceil(place.size.height / height));
  const PixelAt first = place.pixel_at(place.area.min);
  const PixelAt last = place.pixel_at(place.area.max);
  const long long step_x = thinning(width * place.zoom);
  const long long step_y = thinning(height * place.zoom);
  const auto each_line = [](int from, int to, double side, long long step, double count, const auto& draw) {
    const double pitch = side * static_cast<double>(step);
    for (auto i = static_cast<int>(from / pitch); i * pitch <= to + pitch && i * pitch < count * side; ++i)
      draw(i * pitch);
    draw(count * side);
  };
  each_line(first.x, last.x, width, step_x, columns, [&](double x) {
    hairline(place.on_screen(x, 0), place.on_screen(x, rows * height), place.area);
  });
  each_line(first.y, last.y, height, step_y, rows, [&](double y) {
    hairline(place.on_screen(0, y), place.on_screen(columns * width, y), place.area);
  });
  return fmt::format("A block covers {} × {} pixels{}", grouped(width), grouped(height),
                     thinning_note(std::max(step_x, step_y)));
}

// Runs wrap from row to row, so they can be told apart only when rows can.
std::string draw_runs(const Placement& place, long long length, double blocks, bool strides) {
  std::string caption =
      fmt::format("A block covers {} in a row", counted(static_cast<double>(length), "pixel"));
  if (place.zoom < 3 || place.zoom * static_cast<double>(length) < 6)
    return caption + "; zoom in to see them";
  const PixelAt first = place.pixel_at(place.area.min);
  const PixelAt last = place.pixel_at(place.area.max);
  for (int y = first.y; y <= last.y; ++y) {
    const long long row_start = static_cast<long long>(y) * place.size.width;
    for (long long run = (row_start + first.x) / length; run * length <= row_start + last.x; ++run) {
      if (!strides && static_cast<double>(run) >= blocks) return caption;
      const auto left = static_cast<double>(std::max(run * length - row_start, 0LL));
      const auto right =
          static_cast<double>(std::min<long long>((run + 1) * length - row_start, place.size.width));
      if (run % 2 == 1)
        fill(place.on_screen(left, y, right - left, 1).within(place.area), faded(palette().gpu, 0.22f));
      if (run * length >= row_start)
        hairline(place.on_screen(left, y), place.on_screen(left, y + 1), place.area);
    }
  }
  return caption;
}

std::string draw_footprints(const Placement& place, const Plan& plan) {
  const Launch* launch = plan.main_launch();
  if (!plan.variant->text.empty()) return "In Explore, Inspect and Replay show your kernel's blocks";
  if (launch == nullptr) return "This variant has no blocks to show";
  const ClipTo clip(place.area);
  const Footprint footprint = plan.variant->spec.footprint;
  switch (footprint.shape) {
    case Footprint::Shape::output_tile:
    case Footprint::Shape::tile: {
      const double across = launch->tile.width != 0 ? launch->tile.width : launch->block.x * footprint.x;
      const double down = launch->tile.height != 0 ? launch->tile.height : launch->block.y * footprint.y;
      if (plan.operation->transposes && footprint.shape == Footprint::Shape::tile)
        return draw_tiles(place, down, across, launch->grid.y, launch->grid.x);
      return draw_tiles(place, across, down, launch->grid.x, launch->grid.y);
    }
    case Footprint::Shape::rows:
      return draw_tiles(place, place.size.width, launch->block.count(), 1, launch->grid.count());
    case Footprint::Shape::run:
      return draw_runs(place, static_cast<long long>(launch->block.count()) * footprint.x,
                       launch->grid.count(), plan.variant->strides_on(plan.job.backend));
    case Footprint::Shape::none: break;
  }
  return launch->grid.count() == 1 ? "One block covers the whole picture"
                                   : "Blocks do not map to areas of this output";
}

std::string channels(Pixel p) { return fmt::format("{:3} {:3} {:3} {:3}", p.r, p.g, p.b, p.a); }

}  // namespace

void draw_pixel_values(const Placement& place, const Image& image, std::optional<Pixel> poison) {
  const Rect shown = place.visible();
  const float line = font_size(Font::small_code) - px(2);
  if (place.zoom < 3 * line + px(8) || shown.width() <= 0) return;
  const ClipTo clip(shown);
  const PixelAt first = place.pixel_at(shown.min);
  const PixelAt last = place.pixel_at(shown.max);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const Rect cell = place.on_screen(x, y, 1, 1);
      const Pixel p = image.row(y)[x];
      outline({cell.min, cell.max + ImVec2(1, 1)}, IM_COL32(128, 128, 128, 60));
      if (p == poison) continue;
      const bool bright = p.a > 100 ? 3 * p.r + 6 * p.g + p.b > 1300 : (palette().stage & 0xFFU) > 128;
      const std::string text = fmt::format("R {:3}\nG {:3}\nB {:3}", p.r, p.g, p.b) +
                               (place.zoom > 4 * line + px(16) ? fmt::format("\nA {:3}", p.a) : "");
      draw_text(cell.centre(), text,
                {Font::small_code, bright ? IM_COL32(0, 0, 0, 220) : IM_COL32(255, 255, 255, 230)},
                Align::centre);
    }
  }
}

std::string draw_block_grid(const Placement& place, const Plan& plan) {
  std::string caption = draw_footprints(place, plan);
  if (const std::size_t at = caption.find("pixel"); at != std::string::npos && plan.operation->takes_arrays())
    caption.replace(at, 5, "cell");
  return caption;
}

void draw_difference_legend(Rect stage) {
  Rect box{stage.max - ImVec2(px(272), px(70)), stage.max - ImVec2(px(12), px(12))};
  fill(box, IM_COL32(10, 12, 17, 205), px(7));
  box = box.inset(px(20), px(10));
  const Rect bar = box.cut_top(px(14));
  constexpr int steps = 55;
  for (int i = 0; i < steps; ++i) {
    const auto edge = [&](int step) {
      return std::round(bar.min.x + bar.width() * static_cast<float>(step) / steps);
    };
    const render::Colour colour = render::difference_colour((static_cast<float>(i) + 0.5f) / steps);
    fill({{edge(i), bar.min.y}, {edge(i + 1), bar.max.y}},
         ImGui::ColorConvertFloat4ToU32({colour[0], colour[1], colour[2], 1}));
  }
  for (const int level : {0, 16, 64, 144, 255}) {
    const float x = bar.min.x + bar.width() * std::sqrt(static_cast<float>(level) / 255);
    draw_text(ImVec2(x, box.centre().y + px(2)), std::to_string(level), {Font::small, IM_COL32_WHITE},
              Align::centre);
  }
}

void draw_readout(Rect stage, const Snapshot& lab, PixelAt at, bool of_output) {
  const Result* result = lab.shown();
  const bool same_shape = result != nullptr && result->plan->operation->yields_picture() &&
                          !result->plan->operation->transposes &&
                          result->plan->output_size == lab.input().size();
  std::string text = fmt::format("x {}, y {}", at.x, at.y);
  if (!of_output || same_shape) text += "\nin  " + channels(lab.input().row(at.y)[at.x]);
  if (result != nullptr && (of_output || same_shape)) {
    const Pixel out = result->outputs.picture().row(at.y)[at.x];
    text += "\nout " + (out == result->poison ? "never written" : channels(out));
  }
  draw_chip({stage.min.x + px(12), stage.max.y - px(12)}, {0, 1}, text, IM_COL32_WHITE, Font::small_code);
}

}  // namespace warpglass::gui
