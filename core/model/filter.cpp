#include "core/model/filter.hpp"

namespace warpglass {

Operation filter_with(std::span<const FilterParameter> parameters) {
  Operation filter{.name = std::string(filter_name),
                   .summary = "Any picture kernel of your own. There is no right answer to compare it with."};
  for (const FilterParameter& each : parameters) {
    filter.parameters.push_back({each.name, each.help, each.min, each.max, each.whole,
                                 [start = each.start](const Settings&) { return start; },
                                 !each.range_is_stated});
  }
  return filter;
}

}  // namespace warpglass
