#include "app/gui/kit/log_axis.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/series_look.hpp"

namespace warpglass::gui {

void rolling_panel(Frame& frame, Rect area) {
  const Snapshot& lab = frame.lab;
  if (area.height() < px(28)) return;
  Rect heading = draw_heading(area, "OVER TIME");
  if (toggle(heading.cut_right(px(80)), "Live", !lab.paused)) frame.send(command::SetPaused{!lab.paused});

  LogAxis axis;
  double newest_us = 0;
  double oldest_us = now_us();
  for (const auto& [series, points] : lab.readings.history) {
    for (const HistoryPoint& point : points) axis.include(point.took_us);
    oldest_us = std::min(oldest_us, points.front().at_us);
    newest_us = std::max(newest_us, points.back().at_us);
  }
  if (axis.empty() || area.height() < px(64)) return;

  const double span_seconds = std::clamp((newest_us - oldest_us) / 1e6, 1.0, history_seconds);
  area.cut_top(px(8));
  Rect seconds = area.cut_bottom(px(22));
  seconds.cut_left(area.cut_left(px(58)).width());
  draw_text(seconds, fmt::format("{:.0f} s ago", span_seconds), faint());
  draw_text(seconds, lab.paused ? "paused" : "now", faint(), Align::right);
  fill(area, faded(palette().card, 0.6f), px(4));
  const auto y_of = [&](float share) { return area.max.y - area.height() * share; };
  const int step =
      static_cast<int>(std::ceil(px(20) * static_cast<float>(axis.high - axis.low) / area.height()));
  for (int decade = axis.low; decade <= axis.high; decade += step) {
    const float y = std::round(y_of(axis.share_of_decade(decade)));
    draw_line({area.min.x, y}, {area.max.x, y}, palette().border);
    draw_text(ImVec2(area.min.x - px(7), y), LogAxis::label(decade), faint(), Align::right);
  }

  const ClipTo clip(area.inset(0, -px(3)));
  for (const auto& [series, points] : lab.readings.history) {
    std::vector<ImVec2> line;
    for (const HistoryPoint& point : points) {
      const auto age = static_cast<float>((newest_us - point.at_us) / (span_seconds * 1e6));
      line.emplace_back(area.max.x - px(4) - area.width() * age, y_of(axis.share(point.took_us)));
    }
    const ImU32 colour = look_of(series, *lab.plan).colour;
    ImGui::GetWindowDrawList()->AddPolyline(line.data(), static_cast<int>(line.size()), colour, 0, px(2));
    draw_dot(line.back(), px(3), colour);
  }
}

}  // namespace warpglass::gui
