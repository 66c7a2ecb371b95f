#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "core/base/text.hpp"

namespace warpglass::gui {

// Whole decades of microseconds around the times that it is shown.
struct LogAxis {
  int low = 99;
  int high = -99;

  void include(double microseconds) {
    const double exponent = std::log10(std::max(microseconds, 0.1));
    // The margin keeps the shortest bar from vanishing.
    low = std::min(low, static_cast<int>(std::floor(exponent - 0.2)));
    high = std::max(high, static_cast<int>(std::ceil(exponent)));
  }
  [[nodiscard]] bool empty() const { return high <= low; }
  [[nodiscard]] float share(double microseconds) const {
    return std::clamp(static_cast<float>((std::log10(std::max(microseconds, 0.1)) - low) / (high - low)),
                      0.0f, 1.0f);
  }
  [[nodiscard]] float share_of_decade(int decade) const {
    return static_cast<float>(decade - low) / static_cast<float>(high - low);
  }

  static std::string label(int decade) {
    if (decade < 0) return decade == -1 ? "0.1 µs" : "0.01 µs";
    if (decade >= 6) return grouped(std::pow(10, decade - 6)) + " s";
    return grouped(std::pow(10, decade % 3)) + (decade >= 3 ? " ms" : " µs");
  }
};

}  // namespace warpglass::gui
