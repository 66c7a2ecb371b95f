// The likely cause of a flaw, from what the threads did and from the source, which is without comments.
#pragma once

#include "core/analysis/checks/flaws.hpp"

namespace warpglass {

// For an access outside a buffer.
std::string bounds_hint(const Tally& tally, Size size, std::string_view code);
// For threads that write to the same place.
std::string overlap_hint(const Tally& tally, std::string_view code);

}  // namespace warpglass
