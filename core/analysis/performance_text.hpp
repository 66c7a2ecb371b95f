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

// "18 registers, no spills"
std::string registers_text(const KernelCode& code);
// Where a listing's counts come from.
std::string sample_text(const CodeListing& listing);
// "an empty launch is 3.1 µs, or 9% of the kernel"
std::string empty_launch_text(double empty_us, double kernel_us);

}  // namespace warpglass
