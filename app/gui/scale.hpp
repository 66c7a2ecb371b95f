#pragma once

#include "core/base/geometry.hpp"

namespace warpglass::gui {

// How much larger than its design the interface is drawn. Zooming stops where panels would no longer fit.
float scale_for(Size window, int zoom, bool presenting);
// The next zoom in a direction that changes the scale, or the same one if none does.
int next_zoom(Size window, int zoom, bool presenting, int direction);

}  // namespace warpglass::gui
