#include "app/gui/kit/log_plot.hpp"

#include <fmt/format.h>

#include "app/gui/kit/log_axis.hpp"

namespace warpglass::gui {
namespace {

void widen(PlotAxis& axis) {
  if (axis.high == 0) axis = {axis.title, axis.label, 1, 10};
  axis.low /= 1.3;
  axis.high *= 1.3;
  // At least two decades get a label.
  if (std::floor(std::log10(axis.high)) - std::ceil(std::log10(axis.low)) >= 1) return;
  axis.low = std::pow(10, std::floor(std::log10(axis.low)));
  axis.high = std::pow(10, std::ceil(std::log10(axis.high)));
}

void for_each_decade(const PlotAxis& axis, float length, float spacing, const auto& draw) {
  const int step = std::max(
      1, static_cast<int>(std::ceil(std::log10(axis.high / axis.low) * spacing / std::max(length, 1.0f))));
  for (int decade = static_cast<int>(std::ceil(std::log10(axis.low) - 1e-9));
       decade <= std::log10(axis.high) + 1e-9; ++decade)
    draw(std::pow(10, decade), decade % step == 0);
}

}  // namespace

void PlotAxis::include(double value) {
  if (value <= 0) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

std::string short_number(double value) {
  for (const auto& [unit, letter] : {std::pair{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    if (value >= unit * 0.999) return fmt::format("{:.3g}{}", value / unit, letter);
  }
  return fmt::format("{:.3g}", value);
}

std::string decade_of_time(double microseconds) {
  return LogAxis::label(static_cast<int>(std::lround(std::log10(microseconds))));
}

LogPlot::LogPlot(Rect area, PlotAxis x, PlotAxis y) : x_(std::move(x)), y_(std::move(y)) {
  widen(x_);
  widen(y_);
  Rect titles = area.cut_top(px(22));
  draw_text(titles, fmt::format("{} against {}", y_.title, x_.title), muted());
  const Rect below = area.cut_bottom(px(22));
  area.cut_left(px(54));
  area.cut_right(px(8));
  area.cut_top(px(6));
  inside_ = area;
  fill(area, faded(palette().card, 0.6f), px(4));
  for_each_decade(x_, area.width(), px(48), [&](double value, bool named) {
    const float place = std::round(at(value, y_.low).x);
    draw_line({place, area.min.y}, {place, area.max.y}, palette().border);
    if (named) draw_text(ImVec2(place, below.centre().y), x_.label(value), faint(), Align::centre);
  });
  for_each_decade(y_, area.height(), px(20), [&](double value, bool named) {
    const float place = std::round(at(x_.low, value).y);
    draw_line({area.min.x, place}, {area.max.x, place}, palette().border);
    if (named) draw_text(ImVec2(area.min.x - px(6), place), y_.label(value), faint(), Align::right);
  });
}

ImVec2 LogPlot::at(double x, double y) const {
  const auto share = [](const PlotAxis& axis, double value) {
    return static_cast<float>(std::log(std::clamp(value, axis.low, axis.high) / axis.low) /
                              std::log(axis.high / axis.low));
  };
  return {inside_.min.x + inside_.width() * share(x_, x), inside_.max.y - inside_.height() * share(y_, y)};
}

void LogPlot::curve(std::span<const Point> points, ImU32 colour, bool with_dots) const {
  std::vector<ImVec2> line;
  for (const auto& [x, y] : points) {
    if (y > 0) line.push_back(at(x, y));
  }
  ImGui::GetWindowDrawList()->AddPolyline(line.data(), static_cast<int>(line.size()), colour, 0, px(2.4f));
  for (const ImVec2 point : line) draw_dot(point, with_dots ? px(3.2f) : 0, colour);
}

void LogPlot::estimated_curve(std::span<const Point> points, ImU32 colour) const {
  for (std::size_t i = 1; i < points.size(); ++i) {
    const ImVec2 from = at(points[i - 1].first, points[i - 1].second);
    const ImVec2 way = at(points[i].first, points[i].second) - from;
    const int dashes = std::max(1, static_cast<int>(std::hypot(way.x, way.y) / px(9)));
    const auto along = [&](int dash, float part) {
      return from + way * ((static_cast<float>(dash) + part) / static_cast<float>(dashes));
    };
    for (int dash = 0; dash < dashes; ++dash) draw_line(along(dash, 0.2f), along(dash, 0.8f), colour, px(3));
  }
  for (const auto& [x, y] : points) {
    draw_dot(at(x, y), px(4.5f), colour);
    draw_dot(at(x, y), px(2.4f), palette().panel);
  }
}

void LogPlot::mark(double x, std::string_view text, ImU32 colour, int row) const {
  const float place = std::round(at(x, y_.low).x);
  for (int dash = 2 * row; inside_.min.y + px(9) * static_cast<float>(dash) < inside_.max.y; ++dash) {
    const float top = inside_.min.y + px(9) * static_cast<float>(dash);
    fill({{place - 1, top}, {place + 1, std::min(top + px(5), inside_.max.y)}}, colour);
  }
  const ImVec2 size = text_size(text, Font::small);
  const bool leftwards = place + px(8) + size.x > inside_.max.x;
  const ImVec2 corner{leftwards ? place - px(6) - size.x : place + px(6),
                      inside_.min.y + px(12) + px(18) * static_cast<float>(row) - size.y / 2};
  // It covers the lines of earlier marks.
  fill({corner, corner + size}, palette().panel);
  draw_text(corner + ImVec2(0, size.y / 2), text, {Font::small, colour});
}

}  // namespace warpglass::gui
