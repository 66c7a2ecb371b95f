#pragma once

#include "core/analysis/accesses/layout.hpp"

namespace warpglass {

// Nothing if the block that the survey names turns out not to touch the pixel.
std::optional<Inspection> inspect_pixel(Workspace& workspace, const Survey& survey, PixelAt pixel,
                                        const std::stop_token& stop);

}  // namespace warpglass
