#include "app/gui/kit/log_axis.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/series_look.hpp"

namespace warpglass::gui {
namespace {

void draw_bar(Rect row, const SeriesLook& look, const Samples& samples, const LogAxis& axis,
              std::string_view if_empty) {
  const Rect whole = row;
  Rect words = row.cut_top(px(24));
  const Rect track = row.cut_top(px(10));
  fill(track, palette().card, px(3));
  words.cut_left(draw_text(words, look.name, samples.empty() ? faint() : Style{Font::small}));
  if (samples.empty()) {
    draw_text(words, if_empty, faint(), Align::right);
    return;
  }

  const double middle = median(samples);
  const double low = percentile(samples, 0.1);
  const double high = percentile(samples, 0.9);
  const auto x_of = [&](double time) { return track.min.x + track.width() * axis.share(time); };
  fill({track.min, {x_of(middle), track.max.y}}, look.colour, px(3));
  fill({{x_of(low) - 1, track.centre().y - px(1)}, {x_of(high) + 1, track.centre().y + px(1)}},
       palette().text);
  const Rect spread = words.cut_right(px(52));
  if (samples.size() > 1)
    draw_text(spread, fmt::format("±{:.0f}%", 50 * (high - low) / middle), faint(), Align::right);
  draw_text(words, duration_text(middle), {Font::strong}, Align::right);
  tooltip(whole, fmt::format("{}\nMedian of the last {}; eight in ten took {} to {}.", look.help,
                             counted(static_cast<double>(samples.size()), "run"), duration_text(low),
                             duration_text(high)));
}

void draw_axis(Rect row, const LogAxis& axis) {
  const int step = axis.high - axis.low > 3 ? 2 : 1;
  for (int decade = axis.low; decade <= axis.high; decade += step) {
    const float x = row.min.x + row.width() * axis.share_of_decade(decade);
    const Align inner = decade == axis.high ? Align::right : Align::centre;
    draw_line({x, row.min.y - px(4)}, {x, row.min.y}, palette().faint);
    draw_text(ImVec2(x, row.centre().y), LogAxis::label(decade), faint(),
              decade == axis.low ? Align::left : inner);
  }
}

}  // namespace

void timing_panel(Frame& frame, Rect& area) {
  const Snapshot& lab = frame.lab;
  draw_text(draw_heading(area, "TIME"), "median, log scale", faint(), Align::right);
  LogAxis axis;
  for (const Series series : all_series) {
    if (const Samples& samples = lab.readings.samples(series); !samples.empty())
      axis.include(median(samples));
  }
  const bool refused = lab.result() != nullptr && lab.result()->failure;
  for (const Series series : all_series) {
    std::string_view if_empty = refused ? "not run" : "measuring";
    if (series < Series::round_trip && lab.plan->operation->is_filter()) if_empty = "none for a filter";
    if (series == Series::round_trip && !lab.plan->on_gpu()) if_empty = "needs a GPU";
    draw_bar(area.cut_top(px(40)), look_of(series, *lab.plan), lab.readings.samples(series), axis, if_empty);
  }
  const Rect scale = area.cut_top(px(20));
  if (!axis.empty()) draw_axis(scale, axis);
  area.cut_top(px(10));
}

}  // namespace warpglass::gui
