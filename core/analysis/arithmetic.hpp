#pragma once

#include "core/model/launch_analyzer.hpp"

namespace warpglass {

// A thread's access to consecutive pixels, counted row by row.
struct PixelAccess {
  std::uint32_t pixel;
  std::uint16_t length;
  std::uint16_t thread;
};

// Fills in the pixels of the inspected block and warp. If the first pixel of every thread follows one of
// the usual formulas, also that formula, and where the spare threads' pixels would be.
void describe_block(Inspection& found, const std::vector<PixelAccess>& accesses,
                    const std::vector<bool>& busy, Size size, bool transposes);

}  // namespace warpglass
