#pragma once

#include "app/gui/frame.hpp"
#include "app/gui/panels/placement.hpp"

namespace warpglass::gui {

// The inspector follows the pointer over a picture of this size, until a click holds it.
void point_inspector(Frame& frame, std::optional<PixelAt> under_pointer, bool clicked, Size size);

// The block, the warp and the spare threads.
void draw_threads(const Placement& place, const Inspection& found);
// Those on the stage, with the index arithmetic and the pixel's values.
void draw_inspection(const Frame& frame, const Placement& place, Rect stage);

// At least a screen pixel each way, and no more rectangles than a frame can take.
void fill_runs(const Placement& place, const std::vector<PixelRun>& runs, ImU32 colour);

}  // namespace warpglass::gui
