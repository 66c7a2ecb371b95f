#include "app/gui/kit/log_axis.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/series_look.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/video/video_panels.hpp"
#include "core/analysis/performance_text.hpp"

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
  tooltip(whole, fmt::format("{}\nMedian of the last {}; 80% of them took {} to {}.", look.help,
                             counted(static_cast<double>(samples.size()), "run"), duration_text(low),
                             duration_text(high)));
}

// It has a card of its own, and no place on the axis of the measurements.
void draw_estimate(Frame& frame, Rect card, bool refused) {
  const auto& estimate = frame.lab.readings.estimate;
  fill(card, faded(palette().estimate, 0.09f), px(8));
  fill_hatched(card.cut_left(px(10)), palette().estimate);
  Rect inside = card.inset(px(9), px(3));
  Rect words = inside.cut_left(px(150));
  const bool is_known = estimate && estimate->us > 0;
  draw_text(words.cut_top(px(20)), is_known && !estimate->is_checked ? "Unchecked estimate" : "Estimate for",
            {Font::small, palette().estimate});
  model_chooser(frame, words);
  if (is_known) {
    draw_text(inside, estimate_text(estimate->us), {Font::large, palette().estimate}, Align::right);
    tooltip(
        inside,
        fmt::format(
            "{}. It comes from the counted work and a model of the hardware, and is not a measurement.\n{}",
            estimate->label(), estimate->cause));
    return;
  }
  draw_text(inside, estimate || refused ? "none" : "counting", faint(), Align::right);
  if (estimate) tooltip(inside, estimate->cause);
}

void draw_empty_launch(Rect row, const Timings& timings) {
  const double empty_us = median(timings.empty_launch);
  draw_text(row,
            fmt::format("Empty launch: {}, {} of the kernel", duration_text(empty_us),
                        percent_text(std::min(empty_us / median(timings.kernel), 1.0))),
            faint());
  tooltip(row, "A kernel that does nothing, timed in the same way. No kernel can take less.");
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
  if (lab.plays()) {
    playing_panel(frame, area);
    area.cut_top(area.height());  // the measurements of one frame, which would follow, are not being made
    return;
  }
  const bool refused = lab.result() != nullptr && lab.result()->failure;
  const bool emulated = lab.plan->job.backend == "emulator";
  if (emulated) {
    draw_estimate(frame, area.cut_top(px(52)), refused);
    area.cut_top(px(2));
  }
  draw_text(draw_heading(area, "TIME"), "median, log scale", faint(), Align::right);
  LogAxis axis;
  for (const Series series : all_series) {
    if (const Samples& samples = lab.readings.samples(series); !samples.empty())
      axis.include(median(samples));
  }
  for (const Series series : all_series) {
    if (emulated && series == Series::round_trip) continue;
    std::string_view if_empty = refused ? "not run" : "measuring";
    if (series == Series::cpu_plain && !lab.plan->times_plain_loop()) if_empty = "too slow to time";
    if (series < Series::round_trip && !lab.plan->operation->has_baselines())
      if_empty = lab.plan->operation->exercise ? "none for an exercise" : "none for a filter";
    if (series == Series::round_trip && !lab.plan->on_gpu()) if_empty = "needs a GPU";
    draw_bar(area.cut_top(px(40)), look_of(series, *lab.plan), lab.readings.samples(series), axis, if_empty);
  }
  const Rect scale = area.cut_top(px(20));
  if (!axis.empty()) draw_axis(scale, axis);
  const Timings& timings = lab.readings.timings;
  if (!timings.empty_launch.empty() && !timings.kernel.empty())
    draw_empty_launch(Rect(area).cut_top(px(18)), timings);
  area.cut_top(px(lab.plan->on_cuda() ? 20 : 6));
}

}  // namespace warpglass::gui
