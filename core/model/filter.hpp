// The operation `filter`: any kernel that makes a picture. It has no reference, and its settings are the
// kernel's.
#pragma once

#include <span>

#include "core/model/operation.hpp"

namespace warpglass {

inline constexpr std::string_view filter_name = "filter";
// The setting that gets the seconds.
inline constexpr const char* time_setting = "time";

struct FilterParameter {
  std::string name;
  bool whole = false;
  double min = 0;
  double max = 1;
  double start = 0.5;
  bool range_is_stated = false;  // or else it is a guess, and any value is allowed
  std::string help{};
};

Operation filter_with(std::span<const FilterParameter> parameters);

}  // namespace warpglass
