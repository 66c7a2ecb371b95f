#pragma once

#include "core/model/workspace.hpp"

namespace warpglass {

// What a block, and one of its threads, read of each input.
std::vector<ArrayReads> array_reads(const Plan& plan, OpenLaunch& open, std::size_t block, unsigned thread);

}  // namespace warpglass
