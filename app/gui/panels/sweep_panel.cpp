#include <set>

#include "app/gui/kit/log_plot.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/analysis/costs/estimate.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

using State = SweepPoint::State;

// The ramp spans this factor in time.
constexpr double slowest_shade = 8;

std::string point_text(const Sweep& sweep, const SweepPoint& point) {
  const std::string name =
      point.grid ? counted(point.grid->x, "block") : "Block " + with_times_sign(shape_text(point.block));
  if (point.state == State::waiting) return name + ": not timed yet";
  if (point.state != State::right)
    return fmt::format("{}: {}. {}", name, point.state == State::wrong ? "wrong, so not ranked" : "not run",
                       printable(point.note));
  const SweepPoint& best = *sweep.best(point.grid.has_value());
  const std::string tie = sweep.ties(point) ? fmt::format(", {}", sweep.tie_words()) : "";
  const std::string rank =
      &point == &best
          ? "the fastest"
          : fmt::format("{}× the fastest{}", ratio_text(sweep.time_of(point) / sweep.time_of(best)), tie);
  if (sweep.is_estimated())
    return fmt::format("{}: {}, {}\nThe CPU takes {} to emulate it.", name, sweep.time_text(point), rank,
                       duration_text(point.median_us));
  return fmt::format("{}: {} ±{}, {}", name, sweep.time_text(point),
                     percent_text(point.spread_us / point.median_us), rank);
}

// Returns whether the pointer is on it.
bool offer(Frame& frame, Rect area, const Sweep& sweep, const SweepPoint& point) {
  const Touch state =
      touch((point.grid ? "Grid " : "Shape ") + shape_text(point.grid.value_or(point.block)), area);
  if (state.clicked) frame.send(command::SetLaunch{sweep.launch_of(point)});
  tooltip(area, point_text(sweep, point));
  return state.hovered;
}

// Estimates have shades of their own colour.
ImU32 shade_of(const Sweep& sweep, double merit) {
  if (!sweep.is_estimated()) return ink_of(ramp_colour(merit));
  return blended(IM_COL32(58, 28, 60, 255), IM_COL32(255, 190, 228, 255),
                 static_cast<float>(std::clamp(merit, 0.0, 1.0)));
}

void draw_cell(Frame& frame, Rect cell, const Sweep& sweep, const SweepPoint& point, double unit_us) {
  const bool hovered = offer(frame, cell, sweep, point);
  cell = cell.inset(1, 1);
  const auto write = [&](const std::string& text, ImU32 colour) {
    if (cell.height() >= font_size(Font::small) - px(3) && text_size(text, Font::small).x < cell.width())
      draw_text(cell.centre(), text, {Font::small, colour}, Align::centre);
  };
  if (point.state == State::right) {
    const double merit =
        1 - std::log(sweep.time_of(point) / sweep.time_of(*sweep.best())) / std::log(slowest_shade);
    const ImU32 ink = merit > 0.4 ? IM_COL32(8, 16, 20, 255) : IM_COL32_WHITE;
    fill(cell, shade_of(sweep, merit), px(3));
    const double value = sweep.time_of(point) / unit_us;
    write(value < (sweep.is_estimated() ? 9.95 : 99.5) ? fmt::format("{:.1f}", value)
                                                       : short_number(std::round(value)),
          ink);
    if (sweep.ties(point)) {
      ImGui::GetWindowDrawList()->AddTriangleFilled(cell.min, cell.min + ImVec2(px(9), 0),
                                                    cell.min + ImVec2(0, px(9)), ink);
    }
  } else {
    fill(cell, point.state == State::wrong ? faded(palette().bad, 0.2f) : palette().card, px(3));
    if (point.state != State::waiting)
      write(point.state == State::wrong ? "×" : "–",
            point.state == State::wrong ? palette().bad : palette().faint);
  }
  if (hovered || point.block == frame.lab.plan->block())
    outline(cell.inset(-1, -1), palette().text, px(3), px(2));
}

void draw_key(Rect area, const Sweep& sweep, double unit_us) {
  const SweepPoint* best = sweep.best();
  if (best == nullptr || area.width() < px(170) || area.height() < px(70)) return;
  draw_text(area.cut_top(px(24)),
            fmt::format("{} in {}", with_times_sign(shape_text(best->block)), sweep.time_text(*best)),
            {Font::strong}, Align::right);
  Rect ramp = area.cut_top(px(22));
  ramp.cut_right(draw_text(ramp, fmt::format("{:g}× slower", slowest_shade), muted(), Align::right) + px(6));
  Rect shades = ramp.cut_right(px(64)).inset(0, px(6));
  for (int shade = 0; shade < 16; ++shade) fill(shades.cut_left(px(4)), shade_of(sweep, 1 - shade / 15.0));
  draw_text(area.cut_top(px(22)), unit_us > 1 ? "cells are in ms" : "cells are in µs", faint(), Align::right);
  if (area.height() >= px(22)) draw_text(area.cut_top(px(22)), "a corner marks a tie", faint(), Align::right);
}

void draw_heat_map(Frame& frame, Rect area, const Sweep& sweep) {
  std::set<unsigned> widths;
  std::set<unsigned> heights;
  for (const SweepPoint& point : sweep.points) {
    if (point.grid) continue;
    widths.insert(point.block.x);
    heights.insert(point.block.y);
  }
  if (widths.empty()) return;
  Rect below = area.cut_bottom(px(22));
  const Rect left = area.cut_left(px(58));
  draw_text(below.cut_left(left.width() - px(6)), "y \\ x", faint(), Align::right);
  const ImVec2 pitch{std::min(px(90), area.width() / static_cast<float>(widths.size())),
                     std::min(px(60), area.height() / static_cast<float>(heights.size()))};
  const auto cell_of = [&](Dim3 block) {
    const ImVec2 corner{
        area.min.x + pitch.x * static_cast<float>(std::distance(widths.begin(), widths.find(block.x))),
        area.max.y - pitch.y * static_cast<float>(std::distance(heights.begin(), heights.find(block.y)) + 1)};
    return Rect{corner, corner + pitch};
  };
  for (const unsigned x : widths)
    draw_text(ImVec2(cell_of({x, *heights.begin()}).centre().x, below.centre().y), std::to_string(x), muted(),
              Align::centre);
  for (const unsigned y : heights) {
    if (pitch.y >= px(14) || y % 4 == 0)
      draw_text(ImVec2(left.max.x - px(6), cell_of({*widths.begin(), y}).centre().y), std::to_string(y),
                muted(), Align::right);
  }
  const double unit_us = sweep.best() != nullptr && sweep.time_of(*sweep.best()) >= 1000 ? 1000 : 1;
  for (const SweepPoint& point : sweep.points) {
    if (!point.grid) draw_cell(frame, cell_of(point.block), sweep, point, unit_us);
  }
  // The corner that blocks of over 1,024 threads leave empty.
  draw_key({{area.max.x - px(200), area.min.y}, {area.max.x, area.centre().y}}, sweep, unit_us);
}

void draw_grid_curve(Frame& frame, Rect area, const Sweep& sweep) {
  PlotAxis x{"blocks in the grid", short_number};
  PlotAxis y{"Time", decade_of_time};
  std::vector<LogPlot::Point> line;
  for (const SweepPoint& point : sweep.points) {
    if (!point.grid) continue;
    x.include(point.grid->x);
    if (point.state == State::right) y.include(line.emplace_back(point.grid->x, sweep.time_of(point)).second);
  }
  const LogPlot plot(area, x, y);
  if (sweep.is_estimated()) plot.estimated_curve(line, palette().estimate);
  if (!sweep.is_estimated()) plot.curve(line, origin_colour(sweep.setup));
  if (const auto& launches = frame.lab.launches(); !launches.empty())
    plot.mark(main_launch_of(launches)->grid.count(), "now", palette().muted);
  for (const SweepPoint& point : sweep.points) {
    if (!point.grid || point.state != State::right) continue;
    const ImVec2 at = plot.at(point.grid->x, sweep.time_of(point));
    const bool hovered = offer(frame, Rect{at, at}.inset(-px(7), -px(10)), sweep, point);
    if (hovered || sweep.ties(point)) draw_dot(at, px(5), hovered ? palette().text : shade_of(sweep, 1));
  }
}

}  // namespace

void sweep_panel(Frame& frame, Rect area) {
  const Studies& studies = frame.lab.studies;
  const auto sweep = studies.sweep_of(frame.lab.setup());
  Rect row = area.cut_top(px(30));
  area.cut_top(px(8));
  run_controls(frame, row, "Time the shapes", command::StudyAction::start_sweep, studies.sweeping,
               sweep ? sweep->done() : 0, sweep ? sweep->points.size() : 0);
  if (!sweep) {
    draw_text(area, "Checks and times this kernel with every block shape that it takes.", muted(Font::body),
              Align::centre);
    return;
  }
  const SweepPoint* fastest = sweep->best();
  if (const SweepPoint* grid = sweep->best(true);
      grid != nullptr && (fastest == nullptr || sweep->time_of(*grid) < sweep->time_of(*fastest)))
    fastest = grid;
  if (button_at_left(row, "Use the fastest", fastest != nullptr ? Look::primary : Look::disabled) &&
      fastest != nullptr)
    frame.send(command::SetLaunch{sweep->launch_of(*fastest)});
  draw_text(row, sweep->is_estimated() ? printable(sweep->estimate_label) : sweep->setup.label(),
            {Font::small, sweep->is_estimated() ? palette().estimate : origin_colour(sweep->setup)},
            Align::right);
  if (!sweep->points.empty() && sweep->points.back().grid) {
    draw_grid_curve(frame, area.cut_right(area.width() * 0.37f), *sweep);
    area.cut_right(px(10));
  }
  draw_heat_map(frame, area, *sweep);
}

}  // namespace warpglass::gui
