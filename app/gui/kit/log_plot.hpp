#pragma once

#include <functional>
#include <span>

#include "app/gui/kit/draw.hpp"

namespace warpglass::gui {

struct PlotAxis {
  std::string title;
  std::function<std::string(double)> label;
  double low = 1e300;
  double high = 0;

  // Ignores zero, which stands for no value.
  void include(double value);
};

// 1k, 10M
std::string short_number(double value);
// 10 µs, 1 ms, for a whole decade of microseconds.
std::string decade_of_time(double microseconds);

// Two logarithmic axes, drawn when it is made.
class LogPlot {
 public:
  using Point = std::pair<double, double>;

  LogPlot(Rect area, PlotAxis x, PlotAxis y);

  [[nodiscard]] Rect inside() const { return inside_; }
  // Held within the plot.
  [[nodiscard]] ImVec2 at(double x, double y) const;
  void curve(std::span<const Point> points, ImU32 colour, bool with_dots = true) const;
  // Dashed, for what is not measured.
  void estimated_curve(std::span<const Point> points, ImU32 colour) const;
  // A vertical line, with words beside it in the row that is counted from the top.
  void mark(double x, std::string_view text, ImU32 colour, int row = 0) const;

  [[nodiscard]] const PlotAxis& x() const { return x_; }
  [[nodiscard]] const PlotAxis& y() const { return y_; }

 private:
  Rect inside_;
  PlotAxis x_;
  PlotAxis y_;
};

}  // namespace warpglass::gui
