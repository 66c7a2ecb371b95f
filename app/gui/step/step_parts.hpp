// The parts of the Step panel. Each needs a view with a record open.
#pragma once

#include "app/gui/frame.hpp"

namespace warpglass::gui {

// The source, with its breakpoints and where each warp stands.
void draw_step_source(StepView& view, Rect area);
// The followed warp's lanes, and their variables.
void draw_lanes(StepView& view, Rect area);
void draw_shared_memory(StepView& view, Rect area);

// "0-3, 7"
std::string ranges_text(const std::set<std::int64_t>& numbers, std::size_t most_ranges);

}  // namespace warpglass::gui
