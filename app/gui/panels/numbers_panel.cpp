#include "app/gui/panels/inspector_overlay.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/placement.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/player.hpp"
#include "app/gui/presenter.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// In a replay, a cell waits for its block. Returns whether it has its result.
bool replay_cell(Player& player, Rect cell, PixelAt at) {
  const Replay& replay = *player.replay();
  const Trace& trace = replay.trace();
  const Owner owner = trace.layout.owner(trace.layout.launches.size() - 1, at);
  if (!owner.exists()) return true;
  if (cell.contains(ImGui::GetIO().MousePos)) player.pointed_at = owner.block();
  const BlockRun& run = trace.schedule.run_of(owner.block());
  if (player.now_ns >= run.end) return true;
  const ImU32 colour = ink_of(replay.colour_of(owner.block() / trace.schedule.every));
  fill(cell, player.now_ns >= run.start ? colour : palette().panel, px(6));
  return false;
}

void inspect_cell(Frame& frame, Rect cell, PixelAt at, Size size) {
  const bool under = ImGui::IsWindowHovered() && cell.contains(ImGui::GetIO().MousePos);
  point_inspector(frame, under ? std::optional(at) : std::nullopt,
                  ImGui::IsMouseClicked(ImGuiMouseButton_Left), size);
  const auto& found = frame.lab.studies.inspection.answer;
  if (!found) return;
  const auto holds = [&](const PixelRun& run) { return at.x >= run.x && at.x < run.x + run.length; };
  if (std::ranges::any_of(found->block_pixels, holds)) {
    const ImU32 colour = std::ranges::any_of(found->warp_pixels, holds) ? palette().warning : palette().gpu;
    outline(cell, found->pixel == at ? palette().text : colour, px(6), px(2));
  }
}

void draw_cell(Frame& frame, Rect cell, const Result& result, std::size_t index, Font face) {
  const PixelAt at{static_cast<int>(index), 0};
  if (frame.player.replay() != nullptr && !replay_cell(frame.player, cell, at)) return;
  const Plan& plan = *result.plan;
  const std::optional<double> number = result.cell(index);
  const bool written = number.has_value();
  const Launch* launch = plan.main_launch();
  const bool odd_block = launch != nullptr && index / launch->block.x % 2 == 1;
  fill(
      cell,
      written ? blended(palette().panel, processor_colour(plan), odd_block ? 0.42f : 0.18f) : palette().panel,
      px(6));
  if (!written) outline(cell, palette().warning, px(6), px(1.5f));
  if (frame.view.shows(Tab::inspect)) inspect_cell(frame, cell, at, plan.output_size);
  if (launch != nullptr)
    tooltip(cell, fmt::format("{} = blockIdx.x {} × blockDim.x {} + threadIdx.x {}", index,
                              index / launch->block.x, launch->block.x, index % launch->block.x));

  draw_text(cell.inset(px(6), px(2)).cut_top(px(18)), std::to_string(index), muted());
  cell.cut_top(px(10));
  draw_text(cell, number ? cell_text(*number) : "–", {face, written ? palette().text : palette().warning},
            Align::centre);
}

// The largest type in which every number fits its cell.
Font face_for(const Result& result, ImVec2 cell) {
  std::size_t digits = 1;
  for (std::size_t i = 0; i < result.cells(); ++i)
    digits = std::max(digits, cell_text(result.cell(i).value_or(0)).size());
  for (const Font face : {Font::large, Font::middle_strong})
    if (cell.y > font_size(face) + px(26) && text_size(std::string(digits, '0'), face).x < cell.x - px(14))
      return face;
  return Font::strong;
}

void draw_cells(Frame& frame, Rect area, const Result& result) {
  const std::size_t count = result.cells();
  const std::size_t columns = count > 64 && count <= 256 && area.width() > px(900) ? 16 : 8;
  const std::size_t rows = (count + columns - 1) / columns;
  const float height = std::clamp(std::floor(area.height() / static_cast<float>(rows)), px(42), px(96));
  ScrollArea scroll("cells", area, {0, height * static_cast<float>(rows)});
  const float width = std::floor(scroll.content.width() / static_cast<float>(columns));
  const Font face = count <= 256 ? face_for(result, {width, height}) : Font::strong;
  for (std::size_t first = 0; first < count; first += columns) {
    Rect row = scroll.content.cut_top(height);
    if (row.max.y < area.min.y || row.min.y > area.max.y) continue;
    for (std::size_t i = first; i < std::min(first + columns, count); ++i)
      draw_cell(frame, row.cut_left(width).inset(px(2), px(2)), result, i, face);
  }
}

void draw_input(Frame& frame, Rect area) {
  const render::Texture* texture = frame.presenter.input();
  if (texture == nullptr) return;
  frame.panes.push_back(pane_of(place(area, texture->size(), {}), texture));
}

// Strips that are too thin to see are drawn as one area.
void draw_strips(Rect area, const Plan& plan) {
  fill(area, palette().panel, px(9));
  area = area.inset(px(18), px(12));
  const double strips = plan.work(nullptr, nullptr).setting("n");
  Rect scale = area.cut_bottom(px(24));
  draw_text(scale, "0", faint());
  draw_text(scale, counted(strips, "strip"), muted(), Align::centre);
  draw_text(scale, "1", faint(), Align::right);
  const auto curve = display_of(*plan.operation).curve;
  const auto point = [&](double x, double height) {
    return ImVec2(area.min.x + area.width() * static_cast<float>(x),
                  area.max.y - area.height() * static_cast<float>(height / std::max(curve(0), curve(1))));
  };
  const int drawn = static_cast<int>(std::min<double>(strips, area.width()));
  const float gap = area.width() > 4.0f * static_cast<float>(drawn) ? 1 : 0;
  for (int i = 0; i < drawn; ++i)
    fill({point(1. * i / drawn, curve((i + 0.5) / drawn)), point((i + 1.) / drawn, 0) - ImVec2(gap, 0)},
         blended(palette().panel, processor_colour(plan), 0.45f));
  constexpr int segments = 48;
  const auto on_curve = [&](double i) { return point(i / segments, curve(i / segments)); };
  for (int i = 0; i < segments; ++i) draw_line(on_curve(i), on_curve(i + 1), palette().text, px(2));
}

void draw_values(Frame& frame, Rect area, const ShownResult& result) {
  if (!result.histograms.empty()) {
    draw_histogram(area.cut_bottom(area.height() * 0.36f), result.histograms[0], "Luma of the input",
                   processor_colour(*result.plan));
    area.cut_bottom(px(8));
    draw_input(frame, area.cut_left(area.width() * 0.62f));
  }
  if (display_of(*result.plan->operation).curve != nullptr)
    draw_strips(area.cut_left(area.width() * 0.68f).inset(px(6), px(6)), *result.plan);
  const float height = area.height() / static_cast<float>(result.verdict.values.size());
  for (const auto& [name, value] : result.verdict.values) {
    const Rect card = area.cut_top(height).inset(px(6), px(6));
    fill(card, palette().panel, px(9));
    draw_text(card.centre() - ImVec2(0, px(20)), name, muted(Font::body), Align::centre);
    draw_text(card.centre() + ImVec2(0, px(12)), fmt::format("{:.7g}", value),
              {Font::large, processor_colour(*result.plan)}, Align::centre);
  }
}

}  // namespace

void draw_histogram(Rect area, const Histogram& counts, std::string_view title, ImU32 colour,
                    std::string_view noun) {
  fill(area, palette().panel, px(8));
  area = area.inset(px(10), px(5));
  Rect scale = area.cut_bottom(px(20));
  draw_text(scale, "0", faint());
  draw_text(scale, title, muted(), Align::centre);
  draw_text(scale, "255", faint(), Align::right);
  const auto tallest = static_cast<float>(std::ranges::max(counts));
  draw_text(area.cut_top(px(18)), "peak " + counted(tallest, noun), faint(), Align::right);
  const float pitch = area.width() / static_cast<float>(counts.size());
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const float left = area.min.x + pitch * static_cast<float>(bin);
    const float height = std::max(1.0f, area.height() * static_cast<float>(counts[bin]) / tallest);
    if (counts[bin] != 0)
      fill({{left, area.max.y - height}, {left + std::max(pitch, 1.0f), area.max.y}}, colour);
  }
}

void numbers_panel(Frame& frame, Rect area) {
  const ShownResult* result = frame.lab.shown();
  if (result == nullptr) return;
  if (result->plan->operation->yields_array()) {
    if (const Replay* replay = frame.player.replay()) {
      const Setup& setup = replay->trace().setup;
      draw_text(area.cut_top(px(28)).inset(px(16), 0), setup.label(), {Font::small, origin_colour(setup)});
    }
    draw_cells(frame, area.inset(px(12), px(12)), *result);
  } else {
    draw_values(frame, area.inset(px(12), px(8)), *result);
  }
}

}  // namespace warpglass::gui
