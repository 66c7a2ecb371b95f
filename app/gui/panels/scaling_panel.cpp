#include "app/gui/kit/log_plot.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/series_look.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/analysis/costs/estimate.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// In the order of Series.
constexpr std::array medians{&Medians::cpu_plain, &Medians::cpu_best, &Medians::round_trip, &Medians::kernel};

SeriesLook look_for(std::size_t series, const Scaling& scaling) {
  const Origin origin = scaling.setup.origin;
  const Processor host = origin == Origin::cpu ? Processor::cpu : Processor::emulated_gpu;
  return look_of(all_series[series], origin == Origin::gpu ? Processor::gpu : host);
}

// Beside an estimate, the emulator's own time is left to the hint.
bool is_plotted(std::size_t series, const Scaling& scaling) {
  if (all_series[series] == Series::round_trip) return scaling.setup.origin == Origin::gpu;
  return all_series[series] != Series::kernel || scaling.estimate_label.empty();
}

std::string size_hint(const Scaling& scaling, const ScalingPoint& point) {
  std::string text = with_times_sign(size_text(point.size));
  if (point.estimated_us > 0)
    text += fmt::format("\n{}: {}", printable(scaling.estimate_label), estimate_text(point.estimated_us));
  for (std::size_t i = 0; i < medians.size(); ++i) {
    if (point.times.*medians[i] > 0)
      text += fmt::format("\n{}: {}", look_for(i, scaling).name, duration_text(point.times.*medians[i]));
  }
  return text + "\n" + printable(point.note);
}

void draw_plot(Rect area, const Scaling& scaling, bool throughput) {
  const bool of_cells = scaling.unit == "cell";
  PlotAxis x{of_cells ? "cells" : "pixels", short_number};
  PlotAxis y = throughput ? PlotAxis{of_cells ? "Cells per second" : "Pixels per second", short_number}
                          : PlotAxis{"Time", decade_of_time};
  std::array<std::vector<LogPlot::Point>, medians.size()> lines;
  std::vector<LogPlot::Point> estimates;
  for (const ScalingPoint& point : scaling.points) {
    const auto pixels = static_cast<double>(point.size.pixels());
    x.include(pixels);
    if (point.estimated_us > 0)
      y.include(
          estimates.emplace_back(pixels, throughput ? pixels / point.estimated_us * 1e6 : point.estimated_us)
              .second);
    for (std::size_t i = 0; i < medians.size(); ++i) {
      const double time_us = point.times.*medians[i];
      if (time_us > 0 && is_plotted(i, scaling))
        y.include(lines[i].emplace_back(pixels, throughput ? pixels / time_us * 1e6 : time_us).second);
    }
  }
  const LogPlot plot(area, x, y);
  for (std::size_t i = 0; i < medians.size(); ++i) plot.curve(lines[i], look_for(i, scaling).colour);
  plot.estimated_curve(estimates, palette().estimate);
  constexpr std::array<std::tuple<std::size_t, std::size_t, const char*>, 3> crossings{
      {{3, 1, "kernel beats SIMD"}, {2, 0, "copies beat the loop"}, {2, 1, "copies beat SIMD"}}};
  for (int row = 0; const auto& [gpu, cpu, words] : crossings) {
    if (const double pixels = scaling.crossover(medians[gpu], medians[cpu]).value_or(0); pixels > 0)
      plot.mark(pixels, throughput ? "" : words, look_for(gpu, scaling).colour, row++);
  }
  for (const ScalingPoint& point : scaling.points) {
    const auto pixels = static_cast<double>(point.size.pixels());
    tooltip({plot.at(pixels / 1.8, plot.y().high), plot.at(pixels * 1.8, plot.y().low)},
            size_hint(scaling, point));
  }
}

}  // namespace

void scaling_panel(Frame& frame, Rect area) {
  const Studies& studies = frame.lab.studies;
  const auto scaling = studies.scaling_of(frame.lab.setup());
  Rect row = area.cut_top(px(30));
  run_controls(frame, row, "Time the sizes", command::StudyAction::start_scaling, studies.scaling,
               scaling ? scaling->done() : 0, scaling ? scaling->points.size() : 0);
  if (!scaling) {
    draw_text(
        area,
        "Finds the size at which a GPU starts to beat a CPU loop and SIMD (one instruction on several values).",
        muted(Font::body), Align::centre);
    return;
  }
  draw_text(row,
            scaling->estimate_label.empty() ? scaling->setup.label() : "Solid lines are measured on this CPU",
            {Font::small, origin_colour(scaling->setup)}, Align::right);
  area.cut_top(px(6));
  Rect words = area.cut_top(2 * font_size(Font::strong));
  if (!studies.scaling) draw_paragraph(words, scaling->summary(), {Font::strong});
  area.cut_top(px(4));
  Rect key = area.cut_bottom(px(26));
  key.cut_left(px(54));
  if (!scaling->estimate_label.empty()) {
    fill_hatched(key.cut_left(px(20)).inset(px(2), px(8)), palette().estimate);
    key.cut_left(draw_text(key, printable(scaling->estimate_label), {Font::small, palette().estimate}) +
                 px(16));
  }
  for (std::size_t i = 0; i < medians.size(); ++i) {
    if (!is_plotted(i, *scaling)) continue;
    const SeriesLook look = look_for(i, *scaling);
    draw_dot(key.cut_left(px(16)).centre(), px(5), look.colour);
    key.cut_left(draw_text(key, look.name, muted()) + px(16));
  }
  draw_plot(area.cut_left(area.width() / 2), *scaling, false);
  draw_plot(area, *scaling, true);
}

}  // namespace warpglass::gui
