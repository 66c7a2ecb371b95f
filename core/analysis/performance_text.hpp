#pragma once

#include "core/analysis/performance_report.hpp"

namespace warpglass {

struct WhyFigure {
  const char* name;
  std::string value;
  std::string note;
  const char* help;
  double share = -1;  // of a full bar; negative for none
  bool less_is_better = false;
};

std::vector<WhyFigure> figures_of(const PerformanceReport& report);

}  // namespace warpglass
