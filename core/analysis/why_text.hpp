#pragma once

#include "core/analysis/why.hpp"

namespace warpglass {

struct WhyFigure {
  const char* name;
  std::string value;
  std::string note;
  const char* help;
  double share = -1;  // from 0 for the worst to 1 for the best; negative where neither is
};

std::vector<WhyFigure> figures_of(const Why& why);

}  // namespace warpglass
