#pragma once

#include "app/gui/frame.hpp"

namespace warpglass::gui {

// The task and its hints, cut off the top of the area.
void task_card(Frame& frame, Rect& area);
// The cases, and the chosen one's inputs, expected outputs and actual outputs.
void exercise_stage(Frame& frame, Rect area);

}  // namespace warpglass::gui
