#pragma once

#include "app/gui/frame.hpp"
#include "app/gui/panels/placement.hpp"

namespace warpglass::gui {

// Each pixel's channels inside its square, once the squares are large enough.
void draw_pixel_values(const Placement& place, const Image& image, std::optional<Pixel> poison);
// The edges between the parts of the output that different blocks write. Returns a caption.
std::string draw_block_grid(const Placement& place, const Plan& plan);
void draw_difference_legend(Rect stage);
// The input and output under the pointer.
void draw_readout(Rect stage, const Snapshot& lab, PixelAt at, bool of_output);

}  // namespace warpglass::gui
